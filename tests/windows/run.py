"""Runs the tests on Windows. Its arguments go to pytest."""

import ctypes
import os
import subprocess
import sys

if __name__ == "__main__":
    # Wine starts its desktop on first use. If a test's PowerShell did that, the desktop would
    # inherit the test's pipe and hold it open for ever.
    ctypes.windll.user32.GetDesktopWindow()
    pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run(
        [*pytest, "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *sys.argv[1:]],
        # For the tests' own files. A process that a test starts does not inherit it.
        env=os.environ | {"PYTHONUTF8": "1"},
        # This gives a hidden console. Without one, PowerShell under Wine prints nothing.
        creationflags=subprocess.CREATE_NO_WINDOW,
        stdin=subprocess.DEVNULL,
        stdout=sys.stdout,
        stderr=sys.stdout,
    )
    sys.exit(done.returncode)
