import errno
import os
import stat
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.reports.books import current, enter, report
from tests.support import call_of, hook
from tinyjuice.adapters import hook as hook_command
from tinyjuice.base.call import ToolCall
from tinyjuice.engine import faults, pipeline, publish
from tinyjuice.install.doctor import surroundings
from tinyjuice.shell import family
from tinyjuice.storage import ledger, store
from tinyjuice.view import tokens

LOG = "".join(f"tests/test_a.py::test_case_{n} PASSED   [ 50%]\n" for n in range(900))


def record(command="make", output="x" * 600, reason="declined", **fields):
    call = call_of(output, command, "codex", **fields)
    ledger.record(call, publish.unchanged(ToolCall("test", output), reason), 0.002)


def written():
    return "".join(path.read_text() for path in Path(ledger.folder()).iterdir())


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("cd api && python -m pytest -v 2>&1 | tail -500", "pytest"),
        ("git -C hunter2 diff main", "git diff"),
        ("git hunter2", "git"),
        ("npm run hunter2", "npm run"),
        ("yarn hunter2", "yarn"),
        ("make hunter2", "make"),
        ("make test", "make"),
        ("kubectl -n test hunter2", "kubectl"),
        ("KEY=hunter2 /home/hunter2/bin/deploy hunter2", "deploy"),
        ("python hunter2.py", "python"),
        ("bash -lc 'rg hunter2'", "rg"),
        ("set -e\nmake", "make"),
        ("uv run --frozen pytest", "pytest"),
        ("echo hunter2; git status; ls", "git status (compound)"),
        ("for name in hunter2; do wc $name; done", "wc (compound)"),
        ("npx --token hunter2 tool", "other"),
        ("npx '--token' \\\n 'hunter2' tool", "other"),
        ("npx --token hun'ter2' tool", "other"),
        ("uv run --index https://host.example/hunter2 tool", "other"),
        ("cd hunter2 && sudo --prompt hunter2 ls", "other"),
        ("$hunter2 x", "other"),
        ("echo 'hunter2", "other"),
    ],
)
def test_a_family_names_the_program_and_no_argument(command, name):
    assert family.of(ToolCall("codex", "", command=command)) == name


@pytest.mark.parametrize(
    "command",
    [
        "names=(hunter2 b); ls",
        "case $x in a) true;; hunter2) ls;; esac",
        "[[ -z $a || hunter2 == b ]] && ls",
        "echo $((1 + hunter2)); (( hunter2 > 1 )) && ls",
        "cat <<EOF\nhunter2\nEOF",
        "env -S 'x hunter2'",
        "sudo -Eu hunter2 ls",
        "# hunter2\nls",
    ],
)
def test_shell_syntax_does_not_turn_an_argument_into_a_family(command):
    assert "hunter2" not in family.of(ToolCall("codex", "", command=command))


def test_nothing_that_a_call_holds_is_written():
    secrets = {"cwd": os.getcwd(), "path": "hunter2", "query": "hunter2", "context": "hunter2"}
    assert hook(LOG + "hunter2\n", "pytest -k hunter2", **secrets).applied
    record(reason="raw-by-policy: hunter2")
    record(reason="store-failed: cannot write /home/hunter2/x")
    record("tinyjuice retrieve --grep 4111111111111111", reason="retrieval")
    ledger.record_fault("codex", "KeyError: 'a hunter2'")
    assert len(list(ledger.read())) == 5
    assert not any(secret in written() for secret in ("hunter2", "4111", "PASSED", os.getcwd()))


def test_a_saving_is_counted_against_what_the_host_would_show():
    view = hook(LOG, "pytest", host_shows=LOG[:2048])
    saved = tokens.estimate(LOG[:2048]) - tokens.estimate(view.text)
    assert view.applied
    assert report("stats")["total"]["net_saved"] == saved


def test_ten_megabytes_of_which_the_host_shows_little_save_little():
    output = LOG * (10_000_000 // len(LOG))
    view = publish.unchanged(ToolCall("test", output), "compressed").replace(
        body=LOG[:9000], applied=True
    )
    ledger.record(
        ToolCall("codex", output, command="pytest").with_reader(host_shows=LOG[:2048]), view, 1
    )
    loss = tokens.estimate(LOG[:2048]) - tokens.estimate(LOG[:9000])
    assert report("stats")["total"]["net_saved"] == loss < 0


def test_a_huge_text_is_sampled_closely():
    output = LOG * 15 + "some plain words in a row\n" * 20_000
    record(output=output)
    assert next(ledger.read()).before == pytest.approx(tokens.estimate(output), rel=0.03)


def test_a_retrieval_is_entered_with_its_token_and_the_size_that_the_model_got():
    token = store.put(LOG)
    record(
        f"cd x && /bin/tinyjuice retrieve --lines 1:9 '{token}'", LOG, "retrieval", host_shows="ab"
    )
    entry = next(ledger.read())
    assert (entry.originals, entry.after) == ((token,), tokens.estimate("ab"))


@pytest.mark.parametrize("value", ["0", "off", " False "])
def test_it_can_be_turned_off(monkeypatch, value):
    monkeypatch.setenv("TINYJUICE_LEDGER", value)
    assert hook(LOG, "pytest -v").applied
    faults.record("codex", "fault: X", None)
    assert not os.path.exists(ledger.folder())


@pytest.mark.unix("mode bits")
def test_its_files_are_private():
    record()
    assert stat.S_IMODE(os.stat(ledger.folder()).st_mode) == 0o700
    assert stat.S_IMODE(current().stat().st_mode) == 0o600


def test_it_is_bounded_and_drops_the_oldest(monkeypatch):
    monkeypatch.setattr(ledger, "_SEGMENT_BYTES", 1000)
    monkeypatch.setattr(ledger, "MAX_BYTES", 5000)
    for number in range(200):
        record(f"tool{number}")
        assert len(written()) <= 5000
    families = [entry.family for entry in ledger.read()]
    assert len(families) > 15
    assert families == [f"tool{199 - age}" for age in range(len(families))]


def test_parallel_hooks_lose_nothing_while_segments_turn_over():
    script = """
import sys
from tinyjuice.storage import ledger
ledger._SEGMENT_BYTES = 2000
print(flush=True)
sys.stdin.read()
for number in range(200):
    ledger.record_fault(sys.argv[1], f"fault: {number}")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ExitStack() as running:
        commands = ([sys.executable, "-c", script, f"host{n}"] for n in range(6))
        hooks = [running.enter_context(subprocess.Popen(command, **pipes)) for command in commands]
        for process in hooks:
            process.stdout.readline()
        for process in hooks:  # all start together
            process.stdin.close()
    entries = list(ledger.read())
    assert len(entries) == len({(entry.host, entry.reason) for entry in entries}) == 6 * 200


def test_a_write_torn_by_a_full_disk_costs_only_its_own_entry(monkeypatch):
    write = os.write

    def fill_up(descriptor, data):
        write(descriptor, data[:30])
        raise OSError(errno.ENOSPC, "No space left on device")

    record("first")
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", fill_up)
        record("torn")
    record("last")
    assert [entry and entry.family for entry in ledger.read()] == ["last", None, "first"]


def test_a_hook_works_when_the_ledger_cannot_be_written(home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setattr(ledger, "folder", lambda: str(home / "file" / "ledger"))
    ledger.record_fault("codex", "fault: X")
    assert hook(LOG, "pytest").applied
    assert list(ledger.read()) == []


def test_damaged_lines_are_counted_and_the_rest_is_read():
    enter("make", 100, 40, a_later_field=1)
    with current().open("ab") as file:
        file.write(b'\r\n\n\xff\x00\n[1]\nnull\n{"time":1}\n' + b"[" * 100_000)
    wrong = {"time": 10**18, "host": 7, "gaps": [[1]], "original_bytes": -1, "rule": None}
    for name, value in wrong.items():
        enter("make", 100, 40, **{name: value})
    enter("make", "100", float("nan"))
    enter("make", 100, 40)
    stats = report("stats")
    assert (stats["total"]["net_saved"], stats["damaged_lines"]) == (120, 11)


def test_recent_faults_are_grouped_latest_first():
    enter("make", 1, 1, reason="fault: OldError", days_ago=8)
    record(reason="store-failed: No space left on device")
    record(reason="past-limit: more than 500000 lines")
    record(reason="not-smaller")
    ledger.record_fault("gemini", "DeadlineError")
    ledger.record_fault("gemini", "fault: DeadlineError")
    assert [line.partition(" at ")[0] for line in ledger.recent_faults()] == [
        "gemini: fault: DeadlineError (2 times, last",
        "codex: past-limit: more than 500000 lines (once,",
        "codex: store-failed: No space left on device (once,",
    ]


def test_failed_claims_are_one_line_of_doctor_and_no_result_of_stats():
    ledger.record_failed_claims("codex", "log", {"hidden": 2, "shown": 0})
    ledger.record_failed_claims("gemini", "log", {"hidden": 3})
    ledger.record_failed_claims("codex", "diff", {"same as": 1})
    ledger.record_failed_claims("codex", "json", {})
    (finding,) = (found for found in surroundings.findings() if found.subject == "audit")
    assert finding.status == "ok"
    assert finding.message.endswith(": 5 hidden by log, 1 same as by diff")
    assert ledger.recent_faults() == []
    assert len(list(ledger.read())) == 3
    assert (report("stats")["total"]["results"], report("stats")["damaged_lines"]) == (0, 0)


@pytest.mark.parametrize(("policy", "entries"), [("ledger = false", 0), ("ledger = true", 2)])
def test_a_crash_is_entered_only_if_the_policy_allows(policy, entries, project, monkeypatch):
    (project / ".tinyjuice").mkdir()
    (project / ".tinyjuice" / "policy.toml").write_text(policy)
    hook_command.run("codex", b"{not JSON", [])
    monkeypatch.chdir(project.parent)
    monkeypatch.setattr(pipeline, "run", None)
    pipeline.process(ToolCall("codex", LOG, command="pytest", cwd=str(project)))
    assert [entry.is_fault for entry in ledger.read()] == [True] * entries


def test_what_orjson_refuses_is_still_read():
    for name in ("make", "caf\udce9", "rg"):
        enter(name, 100, 40, a_later_field=10**30)
    assert [entry.family for entry in ledger.read()] == ["rg", "caf\udce9", "make"]
