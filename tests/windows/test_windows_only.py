"""What only Windows does."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.adapters import support
from tests.support import SHELL, TINYJUICE, cli
from tinyjuice.install import commands

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows: run `make test-windows`")
RUNNERS = ["wrap", "mcp"]


@pytest.fixture
def script(home, monkeypatch):
    """Like npm's: a .cmd file on PATH that hands its arguments to a program."""
    folder = home / "Program Files"
    folder.mkdir()
    (folder / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    (folder / "acme.cmd").write_text(f'@"{sys.executable}" "%~dp0echo.py" %*\n')
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return "acme"


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_cmd_script_is_found_and_its_arguments_stay_text(runner, script):
    words = ["-y", "a b", "db?a=1&b=2", "acme@>=2", "^1|2", "", "C:\\a b\\", 'a "b" c']
    assert json.loads(cli(runner, "--", script, *words).stdout) == words


def test_an_argument_that_cmd_would_change_is_refused(script):
    done = cli("wrap", "--", script, "%PATH%")
    assert (done.returncode, done.stdout) == (126, "") and "%NAME%" in done.stderr


@pytest.mark.parametrize("runner", RUNNERS)
def test_the_status_of_a_crash_is_passed_on(runner):
    access_violation = 0xC0000005
    crash = f"import os; os._exit({access_violation - 2**32})"
    assert cli(runner, "--", sys.executable, "-c", crash).returncode == access_violation


def test_settings_that_the_host_holds_open_stay_whole(home):
    path = home / ".claude" / "settings.json"
    path.parent.mkdir()
    path.write_bytes(b"{}\r\n")
    with path.open("rb"):
        done = cli("install", "claude-code")
    assert done.returncode == 1 and "If a program has it open" in done.stderr
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"{}\r\n"]


@pytest.mark.parametrize("host", ["codex", "gemini", "copilot"])
def test_hook_and_footer_run_in_powershell_from_an_awkward_folder(host, home):
    folder = home / "Zoë O'Neil’s $bin (x86)"
    folder.mkdir()
    program = shutil.copy(TINYJUICE, folder)
    subprocess.run([program, "install", host], check=True, capture_output=True)
    checked = subprocess.run([program, "doctor"], capture_output=True).stdout.decode()
    assert "and came back" in checked, checked


def test_claude_codes_footer_runs_in_its_powershell_tool():
    payload = support.claude_code(tool_name="PowerShell")
    reply = support.reply("claude-code", payload, "--program", commands.program(powershell=False))
    view = reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
    assert subprocess.check_output([*SHELL, view.rpartition(": ")[2]]) == support.LOG.encode()
