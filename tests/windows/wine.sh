#!/usr/bin/env bash
# wine.sh DIR PROGRAM...: run a program under the Wine that install-python.sh set up in DIR.
set -euo pipefail
folder=$(realpath "$1")
shift

# The overrides keep Wine from writing desktop menus, and from opening a debugger at a crash.
# Windows' Python fails on a standard stream that Wine made from a file, so all three are pipes.
true | env -i PATH=/usr/bin:/bin LANG=C.UTF-8 HOME="$folder" WINEPREFIX="$folder/wine" \
    WINEDEBUG=-all WINEDLLOVERRIDES="${WITHOUT:-}winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b" \
    WINEPATH='C:\Python;C:\Python\Scripts;C:\Python\powershell' POWERSHELL_TELEMETRY_OPTOUT=1 \
    /usr/lib/wine/wine64 "$@" 2>&1 | cat
