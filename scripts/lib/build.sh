# shellcheck shell=bash
# What the scripts share. Sourcing it sets $root and $bin, and does not change directory.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034
bin=$root/build/release/bin
# shellcheck source=scripts/lib/packages.sh
. "$root/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/apt.sh
. "$root/scripts/lib/apt.sh"
# shellcheck source=scripts/lib/conda.sh
. "$root/scripts/lib/conda.sh"
# shellcheck source=scripts/lib/set_up.sh
. "$root/scripts/lib/set_up.sh"
# shellcheck source=scripts/lib/node_tools.sh
. "$root/scripts/lib/node_tools.sh"
# shellcheck source=scripts/lib/python.sh
. "$root/scripts/lib/python.sh"
# shellcheck source=scripts/lib/jobs.sh
. "$root/scripts/lib/jobs.sh"

say() { printf '%s\n' "$*" >&2; }

has_compiler_of_ci() { [[ $("${CXX:-c++}" --version) == *"(Debian 12."* ]]; }

# configure PRESET [CMAKE ARGUMENTS]. Warnings are errors in CI, and with the compiler that CI uses,
# so that one cannot scroll by unseen. Another compiler may warn of other things.
# The build has the engine's module if $engine_python is set.
configure() {
  local flags=(-DBOIDS_PYTHON_ENGINE=OFF) from=${packages_from:-apt} before
  # Without -U, CMake would keep the headers of the last Python.
  [[ -z ${engine_python:-} ]] || flags=(-DBOIDS_PYTHON_ENGINE=ON '-U_Python_*' "-DPython_EXECUTABLE=$engine_python")
  if [[ -n ${CI:-} ]] || has_compiler_of_ci; then flags+=(-DBOIDS_WERROR=ON); fi
  before=$(packages_of_build "$1")
  [[ ${before:-apt} == "$from" ]] || flags+=(--fresh)
  cmake -S "$root" --preset "$@" "${flags[@]}" --log-level=WARNING >/dev/null
  echo "$from" >"$root/build/$1/packages-from"
}

# build PRESET [TARGETS]
build() {
  cmake --build "$root/build/$1" --parallel "$(job_count)" --target "${2:-all}" "${@:3}" >&2
}

# build_server_of COMMIT builds it under build/against, and sets $other_server to the program.
build_server_of() {
  local commit source
  if ! commit=$(git -C "$root" rev-parse --quiet --short --verify "$1^{commit}"); then
    say "This clone has no commit $1. If it is shallow, run: git fetch --unshallow"
    exit 2
  fi
  source=$root/build/against/$commit
  if [[ ! -d $source ]]; then
    mkdir -p "$source.part"
    git -C "$root" archive "$commit" | tar -x -C "$source.part"
    mv "$source.part" "$source"
  fi
  cmake -S "$source" --preset release -DBOIDS_VIEWER=OFF -DBOIDS_TESTS=OFF --log-level=WARNING >/dev/null
  cmake --build "$source/build/release" --parallel "$(job_count)" --target boids-server >&2
  # shellcheck disable=SC2034
  other_server=$source/build/release/bin/boids-server
}
