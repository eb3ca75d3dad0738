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
# shellcheck source=scripts/lib/jobs.sh
. "$root/scripts/lib/jobs.sh"

say() { printf '%s\n' "$*" >&2; }

# configure PRESET [CMAKE ARGUMENTS]. Warnings are errors in CI, and with the compiler that CI uses,
# so that one cannot scroll by unseen. Another compiler may warn of other things.
configure() {
  local flags=() from=${packages_from:-apt} before
  if [[ -n ${CI:-} || $("${CXX:-c++}" --version) == *"(Debian 12."* ]]; then flags+=(-DBOIDS_WERROR=ON); fi
  before=$(packages_of_build "$1")
  [[ ${before:-apt} == "$from" ]] || flags+=(--fresh)
  cmake -S "$root" --preset "$@" "${flags[@]}" --log-level=WARNING >/dev/null
  echo "$from" >"$root/build/$1/packages-from"
}

# build PRESET [TARGETS]
build() {
  cmake --build "$root/build/$1" --parallel "$(job_count)" --target "${2:-all}" "${@:3}" >&2
}

released_commit=1238c60
released_source=$root/build/released/source
released_bin=$released_source/build/release/bin

# compare_with COMMIT puts that commit in the first release's place.
compare_with() {
  released_commit=$(git -C "$root" rev-parse --short --verify "$1^{commit}")
  released_source=$root/build/released/$released_commit
  # shellcheck disable=SC2034
  released_bin=$released_source/build/release/bin
}

# build_released TARGETS builds them from the first release's own source.
build_released() {
  local source=$released_source
  if [[ ! -d $source ]]; then
    if ! git -C "$root" cat-file -e "$released_commit^{commit}" 2>/dev/null; then
      say "This needs a clone that has commit $released_commit. In a shallow one, run: git fetch --unshallow"
      return 1
    fi
    mkdir -p "$source.part"
    git -C "$root" archive "$released_commit" | tar -x -C "$source.part"
    mv "$source.part" "$source"
  fi
  cmake -S "$source" --preset release --log-level=WARNING >/dev/null
  cmake --build "$source/build/release" --parallel "$(job_count)" --target "$@" >&2
}
