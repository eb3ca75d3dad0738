# The programs that the tests run. They are apart from build.yml, so that scripts/run need not download them.
# conda-forge has no Xvfb or Chromium. The tests use the system's, and are skipped where it has none.
name: boids-test-tools
channels:
  - conda-forge
  - nodefaults
dependencies:
  - curl
  - ffmpeg
  - firefox
  - nginx
  - nodejs
  - nss_wrapper
  - redis-server
  - sqlite
  - util-linux
  - xclip
  - xdotool
