# shellcheck shell=bash
# Completion for all three programs. Each lists its own verbs, flags and choices; anything else is a file.
_boids() {
  # The line is split anew, because the shell also splits words at = and :. The _ keeps an empty last word.
  local words word program=${1/#\~/$HOME} reply
  COMPREPLY=()
  [[ $2 != *' '* ]] || return 0 # Only a file's name has a space.
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}_"
  word=${words[${#words[@]} - 1]%_}
  word=${word#[\"\']}
  words=("${words[@]:1:${#words[@]}-2}")
  if [[ $word == --*=* ]]; then words+=("${word%%=*}") word=${word#*=}; fi

  reply=$(BOIDS_COMPLETE=$word "$program" "${words[@]}" 2>/dev/null)
  # Only boids-server knows the scenarios and the parameters.
  [[ $reply != @* ]] || reply=$(BOIDS_COMPLETE=$word "${program%boids*}boids-server" "$reply" 2>/dev/null)
  for reply in $reply; do COMPREPLY+=("${reply#"${word%"$2"}"}"); done
  [[ ${COMPREPLY[*]} != *[=.] ]] || compopt -o nospace 2>/dev/null
}
complete -o default -F _boids boids-server boids-viewer boidsctl
