"""Runs a real pytest suite with one failure, shows its view, and retrieves one gap."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tinyjuice.view.tokens import estimate

SUITE = """\
import pytest


def total(cents, percent):
    return int(cents * (1 + percent / 100))


@pytest.mark.parametrize("cents", range(150))
def test_without_tax(cents):
    assert total(cents, 0) == cents


def test_tax_is_rounded():
    assert total(999, 10) == 1099


@pytest.mark.parametrize("cents", range(149))
def test_doubled(cents):
    assert total(cents, 100) == 2 * cents
"""


def run_suite() -> tuple[str, str, str, str]:
    """The output, its view, the command that retrieves one gap, and that gap."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_prices.py").write_text(SUITE)
        env = {"HOME": folder, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"}

        def run(command: str, stdin: str = "", status: int = 0) -> str:
            options = {"cwd": folder, "env": env, "input": stdin, "capture_output": True}
            done = subprocess.run(command, shell=True, encoding="utf-8", **options)
            if done.returncode != status:
                sys.exit(f"`{command}` exited with {done.returncode}:\n{done.stderr}")
            return str(done.stdout)

        before = run("pytest -v", status=1)
        # The generic hook has the pipeline and the default policy of every host's hook.
        call = {"tool": "shell", "command": "pytest -v", "exit_code": 1, "output": before}
        after = json.loads(run("tinyjuice hook generic", json.dumps(call)))["text"]
        gap, token = re.search(r"passing.* (--lines \S+)\]", after), after.split()[-1]
        if gap is None:
            sys.exit(f"The view has no gap:\n{after}")
        retrieve = f"tinyjuice retrieve {token} {gap[1]}"
        return before, after, retrieve, run(retrieve)


def main() -> None:
    before, after, retrieve, gap = run_suite()
    section("Before", "pytest -v", before, most=10)
    section("After", "what the model gets", after)
    section("A gap, retrieved", retrieve, gap, most=3)


def section(title: str, note: str, text: str, most: int | None = None) -> None:
    lines = text.splitlines()
    print(f"\n## {title}: {note} ({len(lines)} lines, about {estimate(text):,} tokens)\n")
    print("\n".join(lines[:most]))
    if most:
        print(f"({len(lines) - most} more lines)")


if __name__ == "__main__":
    main()
