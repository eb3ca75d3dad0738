# The compiler, the libraries and Python, for a system where the scripts cannot use apt.
# conda-forge has neither liblo nor libqrencode, so the programs get no OSC and no QR codes.
name: boids-build
channels: [conda-forge]
dependencies:
  - gxx
  - binutils
  - cmake
  - ninja
  - ccache
  - pkg-config
  - esbuild

  - cli11
  - fmt
  - harfbuzz
  - icu
  - libboost-devel
  - libhiredis
  - libhwy
  - libjpeg-turbo
  - libpng
  - libprotobuf
  - libsqlite
  - nlohmann_json
  - openssl
  - prometheus-cpp
  - spdlog
  - tbb-devel
  - tomlplusplus
  - zlib
  - zstd

  # The viewer. The graphics driver and the font are the system's.
  - imgui
  - libgl-devel
  - libxkbcommon
  - openal-soft
  - sfml=2.6
  - xorg-libx11
  - xorg-xorgproto

  # The tests and benchmarks.
  - gmock
  - gtest
  - nanoflann
  - nss_wrapper

  # The Python package and its tests. They are here because Python's protobuf must be as new as protoc.
  # Words are traced in the DejaVu Sans Bold that comes with matplotlib.
  - python
  - matplotlib-base
  - numpy
  - pandas
  - pip
  - protobuf
  - python-xlib
  - setuptools
  - websocket-client
  - websockets
  - wheel
  - zstandard
