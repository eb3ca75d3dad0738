# What the engine's Python module needs besides build.yml. It is apart, so that scripts/run need not download it.
name: boids-python
channels: [conda-forge]
dependencies:
  - pybind11-global
