"""What the tests of every host do: install, print a log, and tell a view from the original."""

import json
import random
import re
import shlex
import sys
from pathlib import Path

from tests.hosts.logs import FAILURE, pytest_log
from tests.support import TINYJUICE, cli
from tinyjuice.storage import ledger

MCP_SERVER = [sys.executable, str(Path(__file__).with_name("mcp_server.py"))]
# The command in a footer. The scripted model puts the latest match where a reply has "@ID@".
FOOTER_COMMAND = r"\[compact view\][^:\n]*: ([^\n]*?tinyjuice retrieve \d+)"


def succeed(*arguments, **options):
    done = cli(*arguments, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def suite(project, tests=200, exit_code=0):
    """A command that prints `pytest_log(tests)`."""
    script = project / f"suite{tests}-{exit_code}"
    script.write_text(f"#!/bin/sh\nprintf %s {shlex.quote(pytest_log(tests))}\nexit {exit_code}\n")
    script.chmod(0o755)
    return f"./{script.name}"


def footer_command(text):
    return re.findall(FOOTER_COMMAND, text)[-1]


def assert_is_view(text, tests=200):
    """The model got the failure, the totals and a footer that leads to the whole log."""
    assert FAILURE in text and f"1 failed, {tests - 1} passed" in text
    assert text.count("PASSED") < 10
    assert text.count("tinyjuice retrieve") == 1
    original = succeed("retrieve", footer_command(text).split()[-1])
    assert pytest_log(tests).strip() in original.replace("\r\n", "\n")


def assert_is_original(text, tests=200):
    assert pytest_log(tests).strip() in text.replace("\r\n", "\n")
    assert "[compact view]" not in text


def break_installation(path):
    """Leave the hooks in a settings file pointing at a Python that is gone."""
    text = path.read_text()
    assert sys.executable in text
    path.write_text(text.replace(sys.executable, "/gone/bin/python"))


def prose(project):
    """A command whose output nothing but a reference can shorten, and that output."""
    words = sorted(name for name in sys.stdlib_module_names if name.isalpha())
    chance = random.Random(1)
    text = "".join(" ".join(chance.sample(words, 4 + n % 7)) + "\n" for n in range(70))
    script = project / "report"
    script.write_text(f"#!/bin/sh\nprintf %s {shlex.quote(text)}\n")
    script.chmod(0o755)
    return f"./{script.name}", text


def assert_is_reference(text, original):
    assert len(text) < len(original) / 4 and "./report" in text
    assert succeed("retrieve", footer_command(text).split()[-1]).strip() == original.strip()


def assert_not_quoted_with_authority(result, text=FAILURE):
    """A tool's text reached the model, but never in the role of the system or the developer."""
    text = json.dumps(text)[1:-1]
    assert text in json.dumps(result.requests)
    for request in result.requests:
        messages = request.get("messages") or request.get("input") or request["contents"]
        said = [one for one in messages if one.get("role") in ("system", "developer")]
        said += [request.get(key) for key in ("system", "instructions", "systemInstruction")]
        assert text not in json.dumps(said)


def check_project_scope(received, home, project, install_for_user, users_file):
    """Checked-in files serve a teammate without tinyjuice, one whose own hook is another
    machine's, and one whose own hook works. `received` runs commands in the host."""
    command = suite(project, exit_code=3)
    assert_is_original(*received(command))

    (home.parent / "tools/tinyjuice").symlink_to(TINYJUICE)
    install_for_user()
    assert_is_view(*received(command))
    assert [entry.reason for entry in ledger.read()] == ["compressed"]

    break_installation(users_file)
    view, gap = received(command, "@ID@ --lines 50:52")
    assert_is_view(view)
    assert gap.count("PASSED") == 3
