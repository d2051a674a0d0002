#!/bin/sh
# Install the pinned version of each host into DIR, with its program in DIR/bin.
# Needs Linux, Node.js 20 or later with npm, and Python. A second run does nothing.
set -eu

NPM_HOSTS='@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
opencode-ai@1.19.5 @github/copilot@1.0.102'
NODE=24.16.0 OPENCODE2=2.2.5 PI=1.11.0 CLINE=3.0.76 KILO=7.7.9 OPENCLAW=2026.9.6
AIDER='aider-chat==0.86.2' VIBE='mistral-vibe==3.0.2' HERMES='hermes-agent==0.19.0'

fail() { echo "install-hosts.sh: $1" >&2; exit 1; }

[ $# -eq 1 ] || fail "usage: install-hosts.sh DIR"
[ "$(uname -s)" = Linux ] || fail "the host tests need Linux, for its network namespaces"
for program in npm python3 unshare script ip; do
    PATH="$PATH:/usr/sbin:/sbin" command -v $program >/dev/null ||
        fail "$program is missing (Debian: npm, python3-venv, util-linux, bsdutils, iproute2)"
done
mkdir -p "$1/bin"
cd "$1"

is_installed() { [ "$(cat "$1.pinned" 2>/dev/null)" = "$2" ]; }

link() {
    [ -x "$2" ] || fail "$1 was not installed at $2"
    [ "$(readlink "bin/$1")" = "../$2" ] || ln -sf "../$2" "bin/$1"
}

# npm_install NAME FOLDER PACKAGES
npm_install() {
    is_installed "$1" "$3" && return
    mkdir -p "$2"
    echo '{"private": true}' >"$2/package.json"
    # The programs come in per-platform packages, so no install script has to run.
    # shellcheck disable=SC2086
    (cd "$2" && npm install --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
        --loglevel=error $3)
    echo "$3" >"$1.pinned"
}

# pip_install NAME PYTHON_VERSIONS PACKAGE
pip_install() {
    if ! is_installed "$1" "$3"; then
        [ -x uv/bin/uv ] || {
            python3 -m venv --clear uv
            uv/bin/pip install --quiet --disable-pip-version-check uv
        }
        # uv finds, or else fetches, a Python that the host supports. It sees only one of pyenv's.
        others=$(printf ':%s' "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.*/bin)
        PATH="$PATH$others" uv/bin/uv venv --quiet --clear --no-project --python "$2" "$1"
        uv/bin/uv pip install --quiet --compile-bytecode --python "$1/bin/python" "$3"
        echo "$3" >"$1.pinned"
    fi
    link "$1" "$1/bin/$1"
}

platform=linux-$(node -p process.arch)

npm_install npm . "$NPM_HOSTS"
link claude "node_modules/@anthropic-ai/claude-code-$platform/claude"
link codex node_modules/.bin/codex
link gemini node_modules/.bin/gemini
link opencode "node_modules/opencode-$platform/bin/opencode"
link copilot "node_modules/@github/copilot-$platform/copilot"
npm_install opencode2 opencode2 "@opencode/cli-$platform@$OPENCODE2"
link opencode2 "opencode2/node_modules/@opencode/cli-$platform/bin/opencode"

# Pi and OpenClaw need a later Node.js than the others. Only their drivers put it on the PATH.
npm_install node node "node-$platform@$NODE"
npm_install pi pi "@earendil-works/pi-coding-agent@$PI"
link pi pi/node_modules/.bin/pi
npm_install cline cline "@cline/cli-$platform@$CLINE"
link cline "cline/node_modules/@cline/cli-$platform/bin/cline"
npm_install kilo kilo "@kilocode/cli-$platform@$KILO"
link kilo "kilo/node_modules/@kilocode/cli-$platform/bin/kilo"
npm_install openclaw openclaw "openclaw@$OPENCLAW"
link openclaw openclaw/node_modules/.bin/openclaw

pip_install aider '>=3.10,<3.13' "$AIDER"
pip_install vibe '>=3.12' "$VIBE"
pip_install hermes '>=3.11,<3.14' "$HERMES"
