"""OpenCode's settings and OpenCode 2's payloads, in cases that tests/hosts does not play."""

import json

import pytest

from tests.adapters import support
from tests.adapters.support import LOG, original_of
from tests.hosts.common import prose
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.opencode import config, hook


def version_2(text, tool="shell", inputs=None, **metadata):
    call = {"tool": tool, "id": "c", "sessionID": "s", "input": inputs or {"command": "pytest -v"}}
    result = {"metadata": metadata, "output": [{"type": "text", "text": text}]}
    reply = hook.answer({"version": 2, "cwd": ".", **call, **result}, Flags())
    return reply and reply["content"][0]["text"]


@pytest.mark.parametrize(
    ("host", "file"),
    [
        ("opencode", "home/.config/opencode/opencode.jsonc"),
        ("opencode", "project/opencode.json"),
        ("opencode", "project/.opencode/opencode.json"),
        ("kilo", "home/.config/kilo/kilo.json"),
        ("kilo", "project/.kilo/kilo.jsonc"),
    ],
)
def test_limits_are_read_as_users_write_them(host, file, project):
    (path := project.parent / file).parent.mkdir(parents=True, exist_ok=True)
    text = '\ufeff{\r\n// "tool_output": 1\r\n"a": ",}", "tool_output": {"max_lines": 50,},\r\n}'
    path.write_bytes(text.encode())
    limits = config.load(host, str(project / "src"))
    assert (limits.max_lines, limits.max_bytes) == (50, 51_200)


def test_the_nearer_setting_wins_and_a_broken_one_is_skipped(project, monkeypatch):
    (project / "opencode.json").write_text('{"tool_output": {"max_lines": 5, "max_bytes": 900}}')
    (project / "opencode.jsonc").write_text('{"tool_output": {"max_lines": 6')
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", '{"tool_output": {"max_bytes": 800}}')
    limits = config.load("opencode", str(project))
    assert (limits.max_lines, limits.max_bytes) == (5, 800)


@pytest.mark.parametrize("clears", [False, True])
def test_no_reference_if_the_server_clears_old_results(clears, project):
    edits = [{"type": "clear_tool_uses_20250919"}] * clears
    (project / "opencode.json").write_text(json.dumps({"contextManagement": {"edits": edits}}))
    replies = []
    for call in "ab":
        payload = support.opencode(prose(project)[1], "./report") | {"context": "one"}
        payload["input"]["callID"], payload["output"]["metadata"]["exit"] = call, 0
        replies.append(hook.answer(payload, Flags()))
    assert [bool(reply) for reply in replies] == [False, not clears]


@pytest.mark.parametrize(
    ("is_truncated", "end", "is_read"),
    [(True, LOG[-3000:], True), (False, LOG[-3000:], False), (True, f"{LOG[-3000:]}***", False)],
    ids=["cut by the host", "printed by the command", "edited by a plugin"],
)
def test_a_saved_file_is_read_only_on_the_hosts_word(is_truncated, end, is_read, project):
    (saved := project / "sh_1.out").write_bytes(LOG.encode())
    shown = f"{end}\n\n[showing lines 150-205 of 205; full output saved to {saved}]"
    assert original_of(version_2(shown, truncated=is_truncated)) == (LOG if is_read else shown)


def test_a_script_gets_a_view_only_under_one_tools_policy():
    def script(*tools):
        calls = [{"tool": tool, "input": {}} for tool in tools]
        return version_2(LOG, "execute", {"code": ""}, toolCalls=calls)

    assert original_of(script("ci.log", "ci.log")) == LOG
    assert script("ci.log", "vault.get") is None and script() is None


def test_the_notice_that_a_search_was_stopped_stays():
    files = "\n".join(f"/app/src/shop/orders/part{n // 20}/module{n}.py" for n in range(100))
    notice = "\n\n(Results are truncated: showing first 100 results. Consider a narrower path.)"
    text = version_2(files + notice, "glob", {"pattern": "**/*.py"}, truncated=True)
    assert text.endswith(notice) and len(text) < len(files)


@pytest.mark.parametrize(
    ("version", "limit", "compaction", "size"),
    [
        (1, {"context": 200_000, "output": 64_000}, {}, 168_000),
        (
            1,
            {"context": 400_000, "input": 272_000, "output": 128_000},
            {"reserved": 2_000},
            270_000,
        ),
        (2, {"context": 200_000}, {}, 170_000),
        (2, {"context": 200_000}, {"buffer": "50%"}, 100_000),
        (2, {"context": 200_000}, {"auto": False}, None),
        (2, {}, {}, None),
    ],
)
def test_where_opencode_summarises(version, limit, compaction, size):
    assert config.summary_size(config.Config(compaction=compaction), limit, version) == size
