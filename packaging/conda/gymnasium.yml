# For the tests of the Gymnasium environments, on either route, since Debian 12 has no Gymnasium.
# The scripts add the Python that the engine's module is built for. Debian 12 has no NumPy 2 either.
name: boids-gymnasium
channels: [conda-forge]
dependencies:
  - gymnasium
  - numpy>=2
  - protobuf
  - websocket-client
