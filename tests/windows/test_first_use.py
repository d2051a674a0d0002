"""What a new user does first, through the real program. These run on every system."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from tests.adapters import support
from tests.support import cli
from tinyjuice.storage import ledger, paths

# No ANSI code page has all of these.
NAME = "Zoë 山田"


@pytest.fixture
def settings(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / NAME))
    return home / NAME / "settings.json"


def test_install_doctor_hook_retrieve_stats_and_uninstall(settings):
    installed = cli("install", "claude-code")
    assert installed.returncode == 0 and NAME in installed.stdout
    checked = cli("doctor")
    assert checked.returncode == 0 and "and came back" in checked.stdout

    output = f"{NAME} \x1a\n{support.LOG}".replace("\n", "\r\n")
    [entry] = json.loads(settings.read_bytes())["hooks"]["PostToolUse"][0]["hooks"]
    payload = json.dumps(support.claude_code(output), ensure_ascii=False).encode()
    reply = subprocess.check_output([entry["command"], *entry["args"]], input=payload)
    view = json.loads(reply)["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
    assert NAME in view and len(view) < len(output) / 4
    footer = re.search(r"\[compact view\][^:]*: (.* retrieve \d+)", view)[1]
    assert subprocess.check_output(shlex.split(footer)) == output.encode()

    assert "pytest" in cli("stats").stdout
    assert cli("uninstall", "claude-code").returncode == 0
    assert not settings.exists()


def test_every_folder_is_in_the_tests_own_home(home):
    for folder in (paths.cache_dir(), paths.state_dir(), paths.config_dir()):
        assert folder.startswith(str(home))


def test_parallel_processes_lose_no_line_of_the_ledger():
    script = (
        "import sys; from tinyjuice.storage import ledger\n"
        "ledger._SEGMENT_BYTES = 20_000; print(flush=True); sys.stdin.read()\n"
        "for n in range(150): ledger.record_fault('codex', f'fault: {sys.argv[1]} {n}')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, name], **pipes) for name in "abcd"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.wait() == 0
    wanted = {f"fault: {name} {n}" for name in "abcd" for n in range(150)}
    assert sorted(entry.reason for entry in ledger.read()) == sorted(wanted)


def test_wrap_passes_its_words_on_as_they_are(project):
    (project / "a.py").touch()
    words = ["*.py", "~", "$PATH", "%PATH%", 'say "a b"', "", "C:\\a b\\", NAME]
    echo = "import json, sys; print(json.dumps(sys.argv[1:]))"
    assert json.loads(cli("wrap", "--", sys.executable, "-c", echo, *words).stdout) == words


def test_help_shows_no_type_beside_a_flag_and_cuts_no_summary():
    shown = cli("wrap", "--help").stdout
    assert "--tee" in shown and "bool" not in shown.lower()
    assert "exit with its status." in " ".join(cli("--help").stdout.split())
