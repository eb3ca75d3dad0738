# shellcheck shell=bash disable=SC2034
# The apt packages that each job needs, in the syntax of Debian's "Depends". Of two names with | between
# them, apt takes the first that it offers. packaging/conda has the same for conda-forge.

server_packages=(
  'g++ (>= 4:12)' 'cmake (>= 3.25)' ninja-build ccache 'pkgconf | pkg-config' esbuild
  'libboost-url-dev (>= 1.81) | libboost-url1.83-dev | libboost-url1.81-dev'
  libcli11-dev libfmt-dev 'libhwy-dev (>= 1.0.3)' libprotobuf-dev protobuf-compiler
  libspdlog-dev libsqlite3-dev 'libssl-dev (>= 3)' libtbb-dev libtomlplusplus-dev nlohmann-json3-dev
  libhiredis-dev libicu-dev libzstd-dev prometheus-cpp-dev zlib1g-dev liblo-dev libqrencode-dev
  'libharfbuzz-dev (>= 4)' libjpeg-dev libpng-dev fonts-dejavu-core
)
viewer_packages=(
  'libsfml-dev (<< 3)' libimgui-dev libstb-dev libgl-dev libx11-dev libgl1-mesa-dri libopenal-dev
  libxkbcommon-dev
)
python_packages=('pybind11-dev (>= 2.10)' python3-dev python3-numpy python3-protobuf python3-websocket)
test_packages=(
  libgtest-dev libgmock-dev libnanoflann-dev 'nodejs (>= 18)'
  xvfb xdotool xclip x11-xkb-utils bsdutils util-linux curl openssl 'nginx-light | nginx' redis-server sqlite3
  desktop-file-utils groff-base libnss-wrapper ffmpeg liblo-tools zbar-tools
  python3-protobuf python3-websockets python3-zstandard python3-matplotlib python3-xlib
  python3-websocket python3-numpy python3-pandas python3-pip python3-setuptools python3-wheel
)
# Some systems, such as Ubuntu, have browsers only outside apt.
browser_packages=(chromium chromium-headless-shell firefox-esr)
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19) # The last names the functions in a report.
lint_packages=(clang-format-19 clang-tidy-19 flake8 git jq mypy shellcheck)
