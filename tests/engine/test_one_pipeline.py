"""Every way in gives the same answer for the same call."""

import json
import os

import pytest

from tests.hosts.logs import pytest_log
from tests.support import cli, hook
from tinyjuice import CompressInput, ContentHint, compress_content, route
from tinyjuice.storage import store

LOG = pytest_log()


def test_each_way_in_gives_the_same_view():
    view = hook(LOG, "pytest -v", exit_code=1).text
    assert len(view) < len(LOG)
    assert route(CompressInput(LOG, argv=["pytest", "-v"], exit_code=1)).text == view
    reduced = cli("reduce", "--command", "pytest -v", "--exit-code", "1", stdin=LOG)
    assert reduced.stdout == f"{view}\n"
    request = json.dumps({"toolName": "exec", "command": "pytest -v", "stdout": LOG, "exitCode": 1})
    for flags in ((), ("--no-stats",)):
        assert json.loads(cli("reduce-json", *flags, stdin=request).stdout)["inlineText"] == view


@pytest.mark.parametrize(
    ("tool", "reason"),
    [
        ("read_file", "file-content-inspection-command"),
        ("edit_file", "file-edit-echo"),
        ("mcp__tinyjuice__retrieve", "retrieval"),
        ("tokenjuice_retrieve", "retrieval"),
    ],
)
def test_the_library_leaves_alone_the_tools_that_a_hook_does(tool, reason):
    for result in (compress_content(LOG, ContentHint(source_tool=tool)), hook(LOG, tool=tool)):
        assert (result.text, result.reason) == (LOG, reason)


@pytest.mark.parametrize(
    "call",
    [
        CompressInput(LOG, command="printenv"),
        CompressInput(LOG, argv=["kubectl", "get", "secret", "db"]),
        CompressInput(LOG, ContentHint(source_tool="mcp__vault__get_secret")),
    ],
    ids=["command", "argv", "tool"],
)
def test_the_library_stores_no_secret(call):
    result = route(call)
    assert (result.lossy, result.footer, result.ccr_token) == (False, "", None)
    assert not os.path.exists(store.folder())


def test_the_library_reads_no_policy(project, monkeypatch):
    (project / ".tinyjuice").mkdir()
    (project / ".tinyjuice" / "policy.toml").write_text('profile = "off"')
    monkeypatch.setenv("TINYJUICE_ROUTER_ENABLED", "0")
    assert route(CompressInput(LOG, command="pytest -v")).applied
