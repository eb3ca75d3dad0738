# shellcheck shell=bash
# Installs packages with apt. A package may have a version and alternatives, as in packages.sh.

# apt_plan PACKAGES prints what apt would install to provide them, and fails if it cannot.
apt_plan() {
  LC_ALL=C apt-get satisfy --simulate --quiet --no-install-recommends --no-remove "$@" 2>&1 |
    awk '$1 == "Inst" { print $2 } /^E: / || /^ .*Depends: / { print >"/dev/stderr" }'
}

apt_has_installed() {
  local plan
  command -v apt-get >/dev/null && plan=$(apt_plan "$@" 2>/dev/null) && [[ -z $plan ]]
}

# apt_offered NAMES prints those of them that apt has a package for.
apt_offered() {
  LC_ALL=C apt-cache policy "$@" | awk -F : '/^[^ ]/ { name = $1 } /^  Candidate: [0-9]/ { print name }'
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# apt_install PACKAGES. If it cannot, it sets $apt_obstacle to the reason, and fails.
apt_install() {
  if apt_has_installed "$@"; then return; fi
  apt_obstacle="this system has no apt"
  command -v apt-get >/dev/null || return
  apt_obstacle="apt needs root or sudo"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || return
    say "Packages are missing, and installing them needs sudo. To do without it, set BOIDS_PACKAGES=conda."
    sudo true || return
  fi

  local plan new_services
  as_root apt-get update -qq || say "Could not refresh every package list; trying the ones there are."
  apt_obstacle="apt's packages are too old, or conflict with ones that are installed"
  plan=$(apt_plan "$@") || return
  say "Installing with apt, with their dependencies: $(tr ' ' '\n' <<<"$*" | grep -Fxf <(echo "$plan") | xargs)"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get satisfy --yes -qq --no-install-recommends --no-remove "$@" >/dev/null || exit
  # Debian starts the servers that it installs. The tests start their own, on loopback.
  mapfile -t new_services < <(grep -xE 'nginx|redis-server|munge|slurmctld|slurmd' <<<"$plan")
  if [[ -d /run/systemd/system ]] && ((${#new_services[@]})); then
    as_root systemctl disable --now "${new_services[@]}" || exit
  fi
}

# install_packages PACKAGES is for the jobs that only apt has the tools for.
install_packages() {
  if apt_install "$@"; then return; fi
  say "This needs packages from apt, but $apt_obstacle: $*"
  exit 1
}
