# For scripts/test-usd. It takes 1.5 GB, since OpenUSD brings Qt.
name: boids-openusd
channels: [conda-forge]
dependencies:
  - numpy
  - openusd
