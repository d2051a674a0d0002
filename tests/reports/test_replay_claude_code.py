"""`replay` counts what a default install does in Claude Code, and no more."""

import json

import pytest

from tests.hosts.logs import NOTES, pytest_log
from tests.reports.test_replay import bash, total, write

LOG = pytest_log()
SAVED = "/tmp/claude-0/p/s/tasks/b1.output"


def used(number, name, inputs, output, is_error=False, **fields):
    use, result = bash(number, "", output, **fields)
    use["message"]["content"][0] |= {"name": name, "input": inputs}
    result["message"]["content"][0]["is_error"] = is_error
    return [use, result]


def prompt(parent):
    return {"type": "user", "uuid": "p", "parentUuid": parent, "message": {"content": "go on"}}


@pytest.mark.parametrize(
    ("command", "inputs", "views"),
    [
        ("pytest -v", {"file_path": SAVED}, 1),
        ("pytest -v", {"file_path": SAVED, "offset": 5}, 0),
        ("pytest -v", {"file_path": "/home/dev/tests.log"}, 0),
        ("cat shop.py", {"file_path": SAVED}, 0),
    ],
)
def test_only_the_whole_read_of_a_commands_log_gets_a_view(command, inputs, views):
    started = bash(1, command, f"Output is being written to: {SAVED}. You will be notified.")
    numbered = "\n".join(f"{n}\t{line}" for n, line in enumerate(LOG.split("\n"), 1))
    assert total(write(started + used(2, "Read", inputs, numbered)))["views"] == views


@pytest.mark.parametrize(("flags", "views"), [([], 1), (["--failures"], 1), (["--no-failures"], 0)])
def test_a_failed_command_gets_a_view_unless_declined(flags, views):
    failed = used(1, "Bash", {"command": "pytest -v"}, f"Exit code 1\n{LOG}", is_error=True)
    assert total(write(failed), *flags)["views"] == views


def test_powershell_gets_views_but_not_of_failures():
    inputs = {"command": "pytest -v"}
    assert total(write(used(1, "PowerShell", inputs, LOG)))["views"] == 1
    failed = used(1, "PowerShell", inputs, f"Exit code 1\n{LOG}", is_error=True)
    assert total(write(failed))["views"] == 0


@pytest.mark.parametrize("has_response", [True, False], ids=["main", "sub-agent"])
def test_a_resource_gets_a_view(has_response):
    response = {"contents": [{"uri": "demo://log", "text": LOG}]}
    fields = {"toolUseResult": response} if has_response else {}
    inputs = {"server": "demo", "uri": "demo://log"}
    rows = used(1, "ReadMcpResourceTool", inputs, json.dumps(response), **fields)
    assert total(write(rows))["views"] == has_response


@pytest.mark.parametrize(("parent", "views"), [("u1", 1), ("start", 0)], ids=["next", "rewound"])
def test_a_reference_crosses_a_prompt_but_not_a_rewind(parent, views):
    rows = [prompt("start"), *bash(1, "./plan", NOTES), prompt(parent), *bash(2, "./plan", NOTES)]
    assert total(write(rows))["views"] == views
