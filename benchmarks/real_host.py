"""The CPU time that tinyjuice adds to a call in the real Claude Code, against a mock model."""

import contextlib
import ctypes
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.engine import samples
from tests.hosts.harness import claude_code

CALLS = 50
_PR_SET_CHILD_SUBREAPER = 36


def added_seconds(claude: Path, size: int | None) -> float:
    """For one call that prints the first `size` characters of a 20 KB pytest run, or all of it.

    The baseline has no tinyjuice, and its commands print what the model got with it. Its requests
    are then no longer than ours, and the host's work on the larger output counts against us.
    """
    outputs = [samples.pytest_run(random.Random(n), 600)[0][:size] for n in range(CALLS)]
    seconds, shown = _session(claude, outputs, is_installed=True)
    if size is None and not all("tinyjuice retrieve" in text for text in shown):
        raise RuntimeError("a large result got no view")
    return (seconds - _session(claude, shown, is_installed=False)[0]) / CALLS


def _session(claude: Path, outputs: list[str], is_installed: bool) -> tuple[float, list[str]]:
    """The CPU seconds of the host and all that it started, and the results that the model got."""
    # A child that outlives the host becomes ours, so that its time is counted too. Linux only.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    with tempfile.TemporaryDirectory() as folder:
        home, project = Path(folder, "home"), Path(folder, "project")
        project.mkdir()
        home.mkdir()
        for n, output in enumerate(outputs):
            (project / f"{n}.txt").write_text(output)
        (project / "pytest").write_text('#!/bin/sh\ncat "$2.txt"\n')
        (project / "pytest").chmod(0o755)
        if is_installed:
            install = [sys.executable, "-m", "tinyjuice", "install", "claude-code"]
            subprocess.run(install, env={"HOME": str(home)}, check=True, capture_output=True)
        calls = [claude_code.Call("Bash", {"command": f"./pytest -v {n}"}) for n in range(CALLS)]
        before = _children_seconds()
        run = claude_code.run(claude, calls, project=project, home=home, allowed_tools=["Bash"])
        with contextlib.suppress(ChildProcessError):
            while os.wait():
                pass
        return _children_seconds() - before, run.texts


def _children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
