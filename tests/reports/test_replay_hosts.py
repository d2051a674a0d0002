"""`replay` on the histories of earlier Codex versions and of OpenCode."""

import gzip
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from tests.reports.books import report, run
from tests.reports.test_replay import CODEX, PROSE, RECORDED, only, records, total, write

EARLIER, EXPORT = CODEX / "earlier.jsonl", RECORDED / "opencode/export.json"


@pytest.mark.parametrize(
    ("call", "views"),
    [
        ("exec_command_0", 1),
        ("exec_command_1", 1),  # cut
        ("shell_command_0", 1),
        ("shell_0", 1),
        ("shell_1", 0),  # a read, given as a list of words
    ],
)
def test_each_earlier_shell_tool_of_codex_is_read(call, views):
    found = report("replay", only(EARLIER, call))
    assert (found["total"]["views"], found["no_saving_claimed"]) == (views, {})


def test_the_record_of_a_commands_end_has_what_codex_cut():
    call, result = records(Path(only(EARLIER, "exec_command_1")))
    failures = "".join(f"FAILED tests/test_a.py::test_{name} - {name}\n" for name in dir(str))
    end = {"type": "exec_command_end", "call_id": "exec_command_1", "aggregated_output": failures}
    with_it = total(write([call, {"type": "event_msg", "payload": end}, result]))
    assert with_it["tokens_after"] != total(write([call, result]))["tokens_after"]


@pytest.mark.parametrize(
    ("between", "views"),
    [
        ([], 1),
        ([{"type": "compacted", "payload": {}}], 0),
        ([{"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}}], 0),
    ],
)
def test_a_repeat_in_codex_saves_only_while_the_model_has_the_first(between, views):
    rows = records(Path(only(EARLIER, "exec_command_2", "exec_command_3")))
    assert total(write([*rows[:2], *between, *rows[2:]]))["views"] == views


def test_opencodes_database_is_found_left_as_it_is_and_agrees_with_its_export(home):
    path = home / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database:
        database.execute("pragma journal_mode = wal")
        database.executescript((RECORDED / "opencode/history.sql").read_text())
        while_open = total()
    sums = total()
    assert list(path.parent.iterdir()) == [path]
    # The test run, the MCP result and one repeat. The other repeat follows a compaction.
    assert (sums["results"], sums["views"]) == (8, 3)
    assert sums == while_open == total(EXPORT)


def test_a_result_that_opencode_pruned_is_not_referred_to():
    export = json.loads(EXPORT.read_text())
    parts = [part for message in export["messages"] for part in message["parts"]]
    time = [part for part in parts if part["type"] == "tool"][2]["state"]["time"]
    time["compacted"] = time["end"]
    Path("pruned.json").write_text(json.dumps(export))
    assert total("pruned.json")["views"] == 2


def test_a_damaged_history_of_opencode_is_named():
    Path("cut.json").write_bytes(EXPORT.read_bytes()[:5000])
    assert "cut short" in run("replay", "cut.json").stderr
    with closing(sqlite3.connect("other.db")) as database:
        database.execute("create table notes (text)")
    assert "not readable as OpenCode's database" in run("replay", "other.db").stderr


def test_the_benchmark_counts_only_what_each_hook_sees():
    run_of = {"tool": "shell", "command": "./story", "exit_code": 0, "output": PROSE}
    calls = [run_of, run_of, {"tool": "other", "output": PROSE}, {"tool": "read", "output": PROSE}]
    with gzip.open("set.jsonl.gz", "wt") as file:
        for host, call in product(("claude-code", "codex", "opencode"), calls):
            print(json.dumps(call | {"group": host, "session": "s", "must_keep": []}), file=file)
    script = Path(__file__).parents[2] / "benchmarks/hosts.py"
    table = subprocess.check_output([sys.executable, script, "set.jsonl.gz"], text=True)
    saved = [float(line.split()[3].rstrip("%")) for line in table.splitlines()[1:]]
    assert len(saved) == 3 and all(15 < percent < 25 for percent in saved)


def test_opencode_2_has_its_own_tables():
    with closing(sqlite3.connect("opencode.db")) as database:
        database.executescript((RECORDED / "opencode/history-2.sql").read_text())
    found = report("replay", "opencode.db")
    # The test run and the MCP result.
    assert (found["total"]["results"], found["total"]["views"]) == (5, 2)
    assert (found["usage"]["requests"], found["usage"]["tokens_sent"]) == (5, 242_500)
    assert {"shell", "reads", "MCP: demo"} < found["usage"]["by_source"].keys()
    assert (found["usage"]["summaries"], found["unreadable_lines"]) == (0, 0)
