# shellcheck shell=bash disable=SC2154
# Gets a compiler, libraries and tools from apt if it can, and otherwise from conda-forge.

# The build folder remembers where its libraries came from, so that sudo is not asked again.
packages_of_build() { cat "$root/build/$1/packages-from" 2>/dev/null || true; }

# set_up server [viewer] [python] [test] installs what those need, and sets $packages_from to apt or conda.
# With python it sets $engine_python to the Python that has the tests' packages.
# BOIDS_PACKAGES=apt or BOIDS_PACKAGES=conda makes the choice.
set_up() {
  local packages=("${server_packages[@]}") browsers=()
  [[ $* != *viewer* ]] || packages+=("${viewer_packages[@]}")
  [[ $* != *python* ]] || packages+=("${python_packages[@]}")
  [[ $* != *test* ]] || packages+=("${test_packages[@]}")

  packages_from=${BOIDS_PACKAGES:-$(packages_of_build release | grep -x conda || true)}
  case $packages_from in
    apt) install_packages "${packages[@]}" ;;
    conda) apt_obstacle="conda-forge was chosen" ;;
    "") if apt_install "${packages[@]}"; then packages_from=apt; else packages_from=conda; fi ;;
    *)
      say "BOIDS_PACKAGES must be apt or conda, not '$packages_from'."
      exit 2
      ;;
  esac

  if [[ $packages_from == conda ]]; then
    [[ $* != *test* ]] || use_environment test-tools
    if [[ $* == *python* ]]; then
      make_environment python "$conda_root/python"
      export pybind11_ROOT=$conda_root/python
    fi
    use_conda_libraries
  elif [[ $* == *test* ]]; then
    mapfile -t browsers < <(apt_offered "${browser_packages[@]}")
    ((${#browsers[@]} == 0)) || apt_install "${browsers[@]}" || say "No browser was installed, because $apt_obstacle."
  fi
  # shellcheck disable=SC2034
  [[ $* != *python* ]] || engine_python=${BOIDS_PYTHON:-/usr/bin/python3}
  if [[ $* == *test* ]]; then
    PATH+=:/usr/sbin # For nginx.
    install_node_tools
  fi
}

# Prints what the tests can do without, if it is missing.
missing_for_tests() {
  local name
  for name in Xvfb setxkbmap chromium chromium-headless-shell zbarimg oscsend desktop-file-validate groff; do
    command -v "$name" >/dev/null || echo "$name"
  done
  command -v firefox-esr firefox >/dev/null || echo firefox
  [[ $(ffmpeg -devices 2>&1) == *x11grab* ]] || echo ffmpeg-x11grab
  has_gymnasium || echo gymnasium
  for name in liblo libqrencode; do pkg-config --exists "$name" || echo "$name"; done
}
