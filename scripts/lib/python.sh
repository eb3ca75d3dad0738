# shellcheck shell=bash disable=SC2154
# Chooses the Python for the engine's module, and gets Gymnasium for its tests.

# Prints the Python that the user has named or activated, if any. Ask before set_up, which sets BOIDS_PYTHON.
chosen_python() {
  if [[ -n ${BOIDS_PYTHON:-} ]]; then
    echo "$BOIDS_PYTHON"
  elif [[ -n ${VIRTUAL_ENV:-} ]]; then
    echo "$VIRTUAL_ENV/bin/python3"
  elif [[ -x ${CONDA_PREFIX:-/none}/bin/python3 && ${CONDA_DEFAULT_ENV:-} != base ]]; then
    echo "$CONDA_PREFIX/bin/python3"
  fi
}

# Says how to use the module that was built, and fails if its Python has the packages and still cannot load it.
report_on_engine() {
  local folder=$root/build/release/python failure
  say "The engine is for $engine_python. To use it: export PYTHONPATH=$(printf %q "$folder")"
  if ! failure=$(PYTHONPATH=$folder "$engine_python" -Bc 'import boids' 2>&1); then
    say "That Python first needs numpy, protobuf and websocket-client, from pip or conda. ${failure##*$'\n'}"
  elif ! failure=$(PYTHONPATH=$folder "$engine_python" -Bc 'import boids.engine; boids.engine.engine()' 2>&1); then
    say "That Python cannot load it. ${failure##*$'\n'}"
    [[ $packages_from == apt ]] || say "With conda-forge's libraries, use $BOIDS_PYTHON or a virtual environment of that."
    return 1
  fi
}

# Sets BOIDS_GYMNASIUM_PYTHON to a Python that can load the module and has Gymnasium, if there can be one.
use_gymnasium() {
  local version prefix
  version=$("$engine_python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/boids/gymnasium-$version
  # A module that is linked to conda-forge's libraries needs a Python that is no older than they are.
  [[ $packages_from == apt ]] || prefix=$conda_root/gymnasium
  if [[ -n $(conda_program) ]] && (make_environment gymnasium "$prefix" "python=$version"); then
    export BOIDS_GYMNASIUM_PYTHON=$prefix/bin/python3
  else
    export BOIDS_GYMNASIUM_PYTHON=$engine_python
  fi
}

has_gymnasium() {
  "${BOIDS_GYMNASIUM_PYTHON:-false}" -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("gymnasium"))'
}
