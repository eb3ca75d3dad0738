# shellcheck shell=bash disable=SC2317
# Plays the reader of a guide: runs its commands in a checkout that is built already, and on a port of their own.
#   reader.bash FOLDER SOURCE BIN PORT COMMANDS
set -eEuo pipefail
trap 'echo "failed: $BASH_COMMAND"; cat log' ERR
cd "$1"
source_folder=$2 port=$4 running=
export BOIDS_URL=localhost:$port HOME=$1

# The real scripts, with a library that installs and builds nothing.
mkdir -p scripts/lib build/release
ln -s "$3" build/release/bin
cp "$source_folder"/scripts/{run,build} scripts
cat >scripts/lib/build.sh <<EOF
set -euo pipefail
bin=$PWD/build/release/bin
say() { :; }; chosen_python() { :; }; set_up() { :; }; configure() { :; }; build() { :; }
EOF

# join COMMAND starts it in the background, and waits until the server has one more member.
join() {
  local before
  before=$(joins)
  "$@" &
  while (($(joins) == before)); do kill -0 $!; sleep 0.1; done
}
# By the server's own lines: `boidsctl watch` repeats each a little later.
joins() { grep -c ' info: .* joined' log || true; }
touch log

# The reader leaves this running in a terminal of its own, and presses Ctrl-C there before starting it again.
# With no display it opens no window, which would only take time here.
scripts/run() {
  press_ctrl_c
  DISPLAY='' join ./scripts/run --listen "localhost:$port" --log-level info "$@" &>>log
  running=$!
  # The link that it prints makes an admin.
  build/release/bin/boidsctl --url "$(grep -o 'http://[^ ]*#[a-z0-9]*' log | tail -n 1)" token list >/dev/null
}
press_ctrl_c() {
  [[ -n $running ]] || return 0
  kill "$running"
  wait "$running" || (($? == 143))
}
trap press_ctrl_c EXIT

# This is what runs the test.
scripts/test() { test -x "$source_folder/scripts/test"; }

# The reader waits until a window shows the flock, and closes it.
boids-viewer() {
  local viewer
  viewer=$(type -P boids-viewer)
  case $* in
    *--video*) "$viewer" "${@/1920x1080/64x36}" ;; # The frames are as many, but small.
    *.boids*) "$viewer" "$@" --screenshot window.png --after 0.1 ;;
    *)
      join "$viewer" "$@"
      kill $!
      wait $!
      ;;
  esac
}

# A window in the background is waited for too, so that its failure counts.
# shellcheck disable=SC1090
. <(sed -E 's/ &( +#.*)?$//' "$5")
