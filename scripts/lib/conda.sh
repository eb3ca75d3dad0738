# shellcheck shell=bash disable=SC2154
# Makes the environments that packaging/conda describes. That needs no root.

conda_root=$root/build/conda

# Prints the first of the programs that can make one. A conda that is set up for a shell may be off the path.
conda_program() { command -v pixi micromamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | sed -n 1p || true; }

# make_environment NAME PREFIX [MORE PACKAGES] makes that environment there, unless it is up to date.
make_environment() {
  local prefix=$2 wanted program packages
  wanted=$(cat "$root/packaging/conda/$1.yml" && for package in "${@:3}"; do echo "  - $package"; done)
  [[ $(cat "$prefix/environment.yml" 2>/dev/null) != "$wanted" ]] || return 0
  program=$(conda_program)
  if [[ -z $program ]]; then
    say "Boids needs pixi, micromamba or conda to fetch its compiler and libraries, because $apt_obstacle."
    say "Install one, such as pixi from https://pixi.sh, which needs no root. Then run this again."
    exit 1
  fi
  say "Installing packaging/conda/$1.yml from conda-forge into ${prefix#"$root"/}, with ${program##*/}."
  rm -rf "$prefix" "$prefix.pixi"
  # The names are given one by one, since from a file each program would add the user's own channels differently.
  mapfile -t packages < <(sed -n 's/^  - //p' <<<"$wanted")
  if [[ ${program##*/} == pixi ]]; then
    pixi init --channel conda-forge "$prefix.pixi" &>/dev/null
    pixi add --manifest-path "$prefix.pixi/pixi.toml" "${packages[@]}" || exit
    ln -s "${prefix##*/}.pixi/.pixi/envs/default" "$prefix"
  else
    "$program" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >/dev/null || exit
  fi
  echo "$wanted" >"$prefix/environment.yml"
}

# use_environment NAME makes that environment under build/conda, and puts its programs on the path.
use_environment() {
  make_environment "$1" "$conda_root/$1"
  PATH=$(realpath "$conda_root/$1")/bin:$PATH
}

# The compiler and the libraries. None of the system's is mixed in, since it may need another C++ library.
use_conda_libraries() {
  use_environment build
  local prefix
  prefix=$(realpath "$conda_root/build")
  export CXX=$prefix/bin/g++ CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:$prefix/share/pkgconfig
  export BOIDS_PYTHON=$prefix/bin/python3
}
