# shellcheck shell=bash
# Completion for all three programs. Each lists its own verbs, flags and choices; anything else is a file.
_boids() {
  mapfile -t COMPREPLY < <(BOIDS_COMPLETE=$2 "$1" "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
}
complete -o default -F _boids boids-server boids-viewer boidsctl
