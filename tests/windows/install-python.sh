#!/usr/bin/env bash
# install-python.sh DIR: set up Wine in DIR, with Windows' CPython, PowerShell and this checkout.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Later versions call functions that Wine 8 lacks, such as CopyFile2.
VERSION=3.11
TOOLS='pip setuptools'

fail() { echo "install-python.sh: $1" >&2; exit 1; }

[ $# -eq 1 ] || fail "usage: install-python.sh DIR"
[ "$(uname -sm)" = "Linux x86_64" ] || fail "Wine needs Linux on x86-64"
[ -x /usr/lib/wine/wine64 ] || fail "Wine is missing (Debian: wine64)"
command -v x86_64-w64-mingw32-gcc >/dev/null ||
    fail "the C compiler for Windows is missing (Debian: gcc-mingw-w64-x86-64-win32)"
command -v micromamba >/dev/null ||
    fail "micromamba, which fetches Windows' Python from conda-forge, is not on PATH"

mkdir -p "$1"
folder=$(realpath "$1")
python=$folder/wine/drive_c/Python
log=$folder/wine.log
wine() { bash tests/windows/wine.sh "$folder" "$@" >"$log" || fail "$(tail -n 40 "$log")"; }

rm -rf "$folder/wine"
# Without these, Wine offers to download .NET and a browser.
WITHOUT=mscoree,mshtml, wine winecfg -v win10
micromamba create --quiet --yes --prefix "$python" --platform win-64 \
    --override-channels --channel conda-forge "python=$VERSION" powershell=7.5
# Hosts and `doctor` start PowerShell by this name, which in Wine is a stub.
cp "$python/powershell/pwsh.exe" "$python/powershell/powershell.exe"
# micromamba lays pure Python packages out as for Linux, and Wine would confuse `lib` with `Lib`.
rm -rf "$python/lib" "$python/bin"
x86_64-w64-mingw32-gcc -shared -o "$python/bcryptprimitives.dll" tests/windows/prng.c -ladvapi32

# uv, unlike pip, follows a package's conditions for another system.
"${PYTHON:-python3}" -m venv --clear "$folder/uv"
"$folder/uv/bin/pip" install --quiet --disable-pip-version-check uv
# shellcheck disable=SC2046,SC2086
"$folder/uv/bin/uv" pip install --quiet --compile-bytecode --python "$folder/uv/bin/python" \
    --python-platform x86_64-pc-windows-msvc --python-version $VERSION \
    --target "$python/Lib/site-packages" --requirements pyproject.toml \
    $TOOLS $(grep -oE '(bpe-openai|mcp|pytest|pytest-xdist)==[0-9.]+' pyproject.toml)
# Windows' own pip makes the real tinyjuice.exe.
wine python -m pip install --quiet --disable-pip-version-check --no-index --no-deps \
    --no-build-isolation --editable .
