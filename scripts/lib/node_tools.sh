# shellcheck shell=bash
# What the checks and the web page's tests need from npm. The product itself needs none of it.

export BOIDS_NODE_TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/boids/node-tools
export NODE_PATH=$BOIDS_NODE_TOOLS/node_modules
node_tools=(
  @bufbuild/buf@1.76.0 eslint@9.39.1 @eslint/js@9.39.1 globals@16.5.0
  typescript@5.9.3 typescript-eslint@8.46.2 ts-proto@2.23.11 prettier@3.6.2
  puppeteer-core@24.43.1 axe-core@4.14.1 pngjs@7.0.0 ws@8.23.4
)

install_node_tools() {
  PATH=$NODE_PATH/.bin:$PATH
  [[ $(cat "$BOIDS_NODE_TOOLS/installed" 2>/dev/null) != "${node_tools[*]}" ]] || return 0
  command -v npm >/dev/null || install_packages npm
  say "Installing the tools for the web page's tests with npm, into $BOIDS_NODE_TOOLS."
  npm install --loglevel=error --no-audit --no-fund --ignore-scripts --prefix "$BOIDS_NODE_TOOLS" "${node_tools[@]}" >/dev/null
  echo "${node_tools[*]}" >"$BOIDS_NODE_TOOLS/installed"
}
