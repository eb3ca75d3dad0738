# The programs that the tests run. They are apart from build.yml, so that scripts/run need not download them.
# Xvfb and the browsers are the system's, and their tests are skipped where it has none. Of those conda-forge has
# only Firefox, which would need the system's GTK.
name: boids-test-tools
channels: [conda-forge]
dependencies:
  - curl
  - ffmpeg
  - nginx
  - nodejs
  - redis-server
  - sqlite
  - util-linux
  - xclip
  - xdotool
