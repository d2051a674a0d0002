import os
import subprocess
import time

import pytest

from tests.reports.books import DAY, current, enter, enter_retrieval, report, run
from tests.support import TINYJUICE, hook
from tinyjuice.reports import discover, tally
from tinyjuice.storage import ledger, store


def row(output, label):
    return next(line for line in output.splitlines() if line.startswith(label))


def test_retrievals_are_charged_to_the_family_of_their_view():
    enter("pytest", 1000, 100, "a")
    enter("pytest", 1000, 100, "b")
    enter("git diff", 500, 400, "c", host="gemini")
    enter("cat", 500, 500, reason="file-content-inspection-command")
    enter_retrieval(50, "a")
    enter_retrieval(30, "a")
    enter_retrieval(500, "c", host="gemini")
    stats = report("stats")
    assert stats["by_family"]["pytest"] == {
        "results": 2,
        "views": 2,
        "tokens_before": 2000,
        "tokens_after": 200,
        "views_retrieved": 1,
        "tokens_retrieved": 80,
        "net_saved": 1720,
        "net_percent": 86.0,
    }
    assert stats["by_host"]["gemini"]["net_saved"] == -400
    assert (stats["total"]["net_saved"], stats["total"]["net_percent"]) == (1320, 44.0)


def test_every_retrieved_token_is_charged_once():
    enter("rg", 0, 0, "a")
    enter("make", 0, 0, "b")
    enter_retrieval(101, "a", "b")
    enter_retrieval(7, "unknown")
    charged = {name: sums["net_saved"] for name, sums in report("stats")["by_family"].items()}
    assert charged == {"rg": -50, "make": -51, tally.NO_VIEW: -7}


def test_a_loss_is_drawn_as_a_loss():
    enter("pytest", 1000, 100)
    enter("git diff", 500, 400, "c")
    enter_retrieval(400, "c")
    output = run("stats").stdout
    gain, loss = row(output, "pytest"), row(output, "git diff")
    assert loss.split()[-5:] == ["-300", "-60%", "1", "of", "1"]
    assert loss.rindex("▒") + 1 == gain.index("█")
    assert gain.count("█") == pytest.approx(3 * loss.count("▒"), abs=2)
    assert "under 512 bytes" in " ".join(output.split())


def test_long_charts_keep_the_losses_and_sum_the_rest():
    for number in range(20):
        enter(f"tool{number}", 100, 90, days_ago=number)
    enter("loser", 100, 600)
    output = run("stats").stdout
    assert "-500" in row(output, "loser")
    assert " 90 " in row(output, "(9 more)")
    assert " 80 " in row(output, "(8 earlier)")


def test_since_takes_an_age_or_a_date():
    enter("pytest", 1000, 100, "a", days_ago=10)
    enter("make", 100, 90)
    enter_retrieval(50, "a")
    date = time.strftime("%Y-%m-%d", time.localtime(time.time() - 3 * DAY))
    for since in ("7d", "1W", "36h", date):
        families = report("stats", "--since", since)["by_family"]
        assert {name: f["net_saved"] for name, f in families.items()} == {"make": 10, "pytest": -50}
    assert sorted(d["net_saved"] for d in report("stats")["by_day"].values()) == [-40, 900]


@pytest.mark.parametrize("since", ["yesterday", "7", "-3d", "2026-13-01", "0001-01-01", ""])
def test_a_bad_period_is_refused(since):
    result = run("stats", f"--since={since}")
    assert result.exit_code == 2
    assert "12h, 7d, 4w" in result.stderr


@pytest.mark.parametrize("command", ["stats", "discover"])
def test_an_empty_ledger_says_what_to_do(command):
    ledger.record_fault("codex", "fault: X")
    assert "tinyjuice install" in run(command).stdout


def test_a_ledger_that_is_off_is_said_to_be_and_by_what(project):
    assert "turned off" not in run("stats").stdout
    assert "turned off by TINYJUICE_LEDGER" in run("stats", TINYJUICE_LEDGER="0").stdout
    (project / ".tinyjuice").mkdir()
    (project / ".tinyjuice/policy.toml").write_text("ledger = false\n")
    assert hook("a.py::test_1 PASSED\n" * 900, "pytest").applied
    assert list(ledger.read()) == []
    assert f"turned off by {project / '.tinyjuice/policy.toml'}" in run("stats").stdout


def test_an_unreadable_ledger_is_named():
    current().mkdir()
    result = run("stats")
    assert result.exit_code == 1
    assert ledger.folder() in result.stderr
    assert "cannot be read" in ledger.recent_faults()[0]
    assert discover.suggestions() == []


@pytest.mark.parametrize("command", ["stats", "discover"])
def test_stored_text_stays_text(command):
    for _ in range(3):
        enter("[/b]\x1b[2J\n:x:\ud800", 900, 900, host="[red]\x9b", rule="r\x1b]0;t\x07")
    output = run(command, FORCE_COLOR="1", TERM="xterm").stdout
    assert r"[/b]\x1b[2J :x:\ud800" in output
    assert not any(control in output for control in ("\x1b[2J", "\x1b]", "\x9b", "\x07"))


@pytest.mark.parametrize("command", ["stats", "stats --format json", "show"])
def test_a_closed_pipe_ends_the_command_quietly(command):
    enter("make", 100, 90, store.put("line\n" * 100))
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([TINYJUICE, *command.split()], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""


def test_a_large_retrieval_is_shown_although_its_family_nets_to_nothing():
    for number in range(20):
        enter(f"tool{number}", 1000, 100)
    enter("kubectl get", 50_000, 1000, "1" * 15)
    enter_retrieval(49_000, "1" * 15)
    assert "Most tokens retrieved\n       49,000 kubectl get\n" in run("stats").stdout


def test_days_are_local_whatever_the_order_of_entries():
    midnight = int(time.mktime((2026, 3, 29, 0, 0, 0, 0, 0, -1)))
    for seconds in (-1, 0, 22 * 3600, -2, 26 * 3600):
        enter("make", 10, 1, time=midnight + seconds)
    days = {day: sums["results"] for day, sums in report("stats")["by_day"].items()}
    assert days == {"2026-03-28": 2, "2026-03-29": 2, "2026-03-30": 1}


@pytest.fixture
def full_segment():
    """It holds two views, of which the current segment retrieves one."""
    enter("rg", 900, 100, "1" * 15, days_ago=9)
    enter("make", 500, 200, "2" * 15, days_ago=3)
    enter("make", "damaged", 0)
    segment = current().rename(current().with_name("001-1.jsonl"))
    enter_retrieval(50, "1" * 15)
    return segment


@pytest.mark.parametrize(
    ("since", "rg", "make"), [("30d", 750, 300), ("5d", -50, 300), ("1d", -50, None)]
)
def test_kept_sums_give_the_same_figures(full_segment, since, rg, make):
    first, second = (report("stats", "--since", since) for _ in range(2))
    saved = {name: sums["net_saved"] for name, sums in first["by_family"].items()}
    assert (saved["rg"], saved.get("make"), first["damaged_lines"]) == (rg, make, 1)
    assert second == first


def test_kept_sums_are_used_only_while_they_are_right(full_segment, monkeypatch):
    before = report("stats")
    (kept,) = full_segment.parents[1].glob("sums/*")
    with monkeypatch.context() as patch:
        read = ledger.read_segment
        patch.setattr(
            ledger, "read_segment", lambda path: [] if ledger.is_full(path) else read(path)
        )
        assert report("stats") == before
    kept.write_bytes(kept.read_bytes().replace(b"900", b"901"))
    assert report("stats") == before
    full_segment.write_text(full_segment.read_text().replace(": 900", ": 1900"))
    assert report("stats")["total"]["net_saved"] == before["total"]["net_saved"] + 1000
    full_segment.unlink()
    assert report("stats")["total"]["results"] == 0
    assert not kept.exists()


def test_ageing_is_counted_apart_from_views_and_net_of_its_retrievals():
    view, stub = "1" * 15, "2" * 15
    enter("pytest", 1000, 100, view, days_ago=3)
    enter_retrieval(50, view, days_ago=3)
    enter("", 80_000, 50_000, view, stub, reason="aged", days_ago=2)
    enter_retrieval(1000, view)
    found = report("stats")
    assert (found["total"]["results"], found["total"]["net_saved"]) == (1, 850)
    assert found["ageing"] == {
        "times": 1,
        "stubs": 2,
        "tokens_before": 80_000,
        "tokens_freed": 30_000,
        "stubs_retrieved": 1,
        "tokens_retrieved": 1000,
        "net_freed": 29_000,
    }
    assert report("stats", "--since", "1d")["ageing"]["net_freed"] == -1000
    text = run("stats").stdout
    assert "850 tokens (85.0% of tool output) saved" in text
    assert "29,000 tokens (36.2% of those conversations) freed by ageing" in text


def test_a_ledger_with_only_ageing_is_not_empty():
    enter("", 80_000, 50_000, "1" * 15, reason="aged")
    assert "empty" not in run("stats").stdout
