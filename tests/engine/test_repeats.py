import base64
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests import support
from tests.pinned_views import cases
from tinyjuice.engine import pipeline, repeats
from tinyjuice.storage import memory, paths

WORDS = "alder birch cedar damson elm fir gorse hazel ivy juniper larch maple".split()  # noqa: SIM905
# No two are alike enough to be folded.
LINES = [f"The {' '.join(random.Random(n).sample(WORDS, 4 + n % 7))}." for n in range(48)]
TEXT = "\n".join(LINES)


def hook(output, command, exit_code=0, **call):
    return support.hook(output, command, exit_code=exit_code, **call)


def test_run_becomes_its_first_and_last_line_around_a_reference():
    hook(TEXT, "./survey --all", context="s")
    assert hook(f"new\n{TEXT}", "./survey", context="s").body.splitlines() == [
        "new",
        LINES[0],
        "[… 46 lines same as earlier in `./survey --all` --lines 3:48]",
        LINES[-1],
    ]


def test_rerun_shows_what_changed_and_failures_and_totals_again():
    lines = [*LINES[:20], "error: no oak", *LINES[20:], "3 passed, 1 failed"]
    hook("\n".join(lines), "./survey", context="s")
    lines[35] = "The yew is new."
    body = hook("\n".join(lines), "./survey", context="s").body
    assert "same as earlier" in body
    assert all(line in body for line in ("error: no oak", "The yew is new.", "3 passed, 1 failed"))


@pytest.mark.parametrize("other", ["t", "s/agent", None])
def test_no_reference_across_contexts(other):
    hook(TEXT, "./survey", context="s")
    assert hook(TEXT, "./survey", context=other).text == TEXT


@pytest.mark.parametrize("context", ["s", "s/agent"])
def test_no_reference_after_compaction(context):
    hook(TEXT, "./survey", context=context)
    memory.forget("s")
    assert hook(TEXT, "./survey", context=context).text == TEXT


def test_no_reference_to_an_old_result(monkeypatch):
    hook(TEXT, "./survey", context="s")
    later = time.time() + memory.MAX_AGE_SECONDS + 5
    monkeypatch.setattr(time, "time", lambda: later)
    assert hook(TEXT, "./survey", context="s").text == TEXT


def test_a_later_call_removes_only_stale_sessions(monkeypatch):
    root = os.path.join(paths.cache_dir(), "repeats", memory.FORMAT)
    for context in ("a", "b"):
        hook(TEXT, "./survey", context=context)
    assert len(os.listdir(root)) == 2
    later = time.time() + memory.MAX_AGE_SECONDS + 5
    monkeypatch.setattr(time, "time", lambda: later)
    hook(TEXT, "./survey", context="c")
    assert len(os.listdir(root)) == 1


def test_no_reference_to_text_that_the_host_cut():
    hook(TEXT, "./survey", context="s", host_shows=TEXT[:100])
    assert hook(TEXT, "./survey", context="s").text == TEXT


def test_no_reference_to_text_that_a_view_cut():
    assert LINES[20] not in hook(TEXT, "./survey", context="s", max_chars=600).text
    assert LINES[20] in hook(TEXT, "./survey", context="s").text


def numbered(pattern, numbers):
    return "\n".join(pattern.format(n, line) for n, line in zip(numbers, LINES, strict=False))


def test_context_of_a_search_refers_to_the_read_that_showed_it():
    read = numbered("{:6}\t{}", range(1, 99))
    assert hook(read, "nl -ba trees.txt", context="s").text == read
    found = numbered("{}-{}", range(1, 99)).replace("1-", "1:", 1)
    assert hook(found, "grep -n -A 47 alder trees.txt", context="s").body.splitlines() == [
        f"1:{LINES[0]}",
        f"2-{LINES[1]}",
        "[… 45 lines same as earlier in `nl -ba trees.txt` --lines 3:47]",
        f"48-{LINES[-1]}",
    ]


def test_the_numbers_of_scattered_matches_are_never_referred_back():
    hook(TEXT, "cat trees.txt", context="s")
    found = numbered("{}:{}", range(1, 200, 3))
    assert hook(found, "grep -n The trees.txt", context="s").text == found


def test_a_reference_never_hides_which_lines_a_diff_adds():
    hook(TEXT, "cat trees.txt", context="s")
    body = [
        f"{'+' if n in range(10, 30) or n == 32 else ' '}{line}" for n, line in enumerate(LINES)
    ]
    diff = "\n".join(["--- a/trees.txt", "+++ b/trees.txt", "@@ -1,27 +1,48 @@", *body])
    view = hook(diff, "git diff", context="s").body.splitlines()
    assert [line for line in view if line.startswith("+The")] == [body[10], body[29], body[32]]
    assert view[view.index(body[10]) + 1].startswith(
        "[… 18 added lines same as earlier in `cat trees.txt`"
    )


def test_the_items_of_a_list_are_not_called_removed_lines():
    items = "\n".join(f"- {line}" for line in LINES[:20])
    hook(items, "gh pr view 1", context="s")
    body = hook(f"{items}\n+ one more", "gh pr view 2", context="s").body
    assert "[… 18 lines same as earlier in `gh pr view …`" in body


def test_a_run_repeated_in_one_output_refers_to_the_first():
    body = hook(f"{TEXT}\nagain\n{TEXT}", "./survey", context="s").body
    gap = f"[… 46 lines same as after the first `{LINES[0]}` above --lines 51:96]"
    assert body == f"{TEXT}\nagain\n{LINES[0]}\n{gap}\n{LINES[-1]}"


def test_no_reference_upwards_in_a_view_that_may_be_cut():
    view = hook(f"{TEXT}\nagain\n{TEXT}", "./survey", context="s", max_chars=1500)
    assert view.applied
    assert "same as" not in view.text


def test_reads_are_referred_back_only_when_the_policy_asks(monkeypatch):
    assert [hook(TEXT, "cat a.txt", context="t").text for _ in range(2)] == [TEXT, TEXT]
    monkeypatch.setenv("TINYJUICE_REPEAT_READS", "true")
    assert hook(TEXT, "cat a.txt", context="s").text == TEXT
    assert "same as earlier in `cat a.txt`" in hook(TEXT, "cat a.txt", context="s").text


def test_parallel_writers_and_a_torn_record_lose_nothing_else():
    def remember(n):
        repeats.remember(memory.StoredMemory("s"), repeats.Name(f"job {n}"), LINES, None)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(remember, range(32)))
    (state,) = (path for path in Path(paths.cache_dir()).rglob("*") if path.is_file())
    state.write_bytes(b"\xff junk\n" + state.read_bytes() + b"123\ttorn")
    recalled = {result.name: result.lines for result in memory.StoredMemory("s").recall()}
    assert recalled == {f"job {n}": memory.checksums(LINES) for n in range(32)}


def test_no_reference_covers_a_line_of_a_failed_run_that_we_cannot_read():
    hook(TEXT, "./survey", context="s", exit_code=1)
    assert hook(TEXT, "./survey", context="s", exit_code=1).text == TEXT


def test_no_reference_to_a_result_whose_name_a_later_one_has():
    opposite = "\n".join([LINES[0], *(f"Not so: {line}" for line in LINES[1:-1]), LINES[-1]])
    for text in (TEXT, opposite):
        hook(text, "./survey", context="s")
    assert hook(TEXT, "./survey", context="s").text == TEXT


def test_a_chain_of_references_is_as_old_as_its_first_link(monkeypatch):
    started, views = time.time(), []
    for share in (0, 0.4, 0.8, 1.2):
        monkeypatch.setattr(time, "time", lambda s=share: started + memory.MAX_AGE_SECONDS * s)
        views.append(hook(TEXT, "./survey", context="s").text)
    assert ["same as" in view for view in views] == [False, True, True, False]


def test_no_reference_to_lines_that_were_shown_in_another_colour_or_ending():
    hook(TEXT.replace("\n", "\r\n"), "cat trees.txt", context="s")
    assert hook(TEXT, "./survey", context="s").text == TEXT


def test_a_call_never_refers_to_itself():
    assert [hook(TEXT, "./survey", context="s", call_id="7").text for _ in "ab"] == [TEXT, TEXT]
    assert "same as" in hook(TEXT, "./survey", context="s", call_id="8").text


def test_the_memory_keeps_no_secret_of_a_command():
    hook(TEXT, "PGPASSWORD=hunter2 ./survey --token s3cr3t", context="s")
    files = [path for path in Path(paths.cache_dir()).rglob("*") if path.is_file()]
    kept = b"".join(path.read_bytes() for path in files)
    assert b"./survey" in kept
    assert b"hunter2" not in kept and b"s3cr3t" not in kept


def test_the_memory_keeps_nothing_of_output_with_a_password():
    hook(f"{TEXT}\npassword=hunter2", "cat app.conf", context="s")
    assert memory.StoredMemory("s").recall() == []


def test_any_call_removes_the_memory_that_an_earlier_release_wrote():
    old = Path(paths.cache_dir(), "repeats", "v2", "session")
    old.mkdir(parents=True)
    (old / "agent").write_text("1\t./deploy.sh prod hunter2\n")
    hook(TEXT, "cat trees.txt")
    assert not old.parent.exists()


@pytest.mark.parametrize(
    ("command", "exit_code"),
    [("./survey 2>&1 | tail -60", 0), ("./survey || true", 0), ("./survey", None)],
)
def test_no_reference_in_a_run_whose_status_is_unknown(command, exit_code):
    assert [hook(TEXT, command, exit_code, context="s").text for _ in "ab"] == [TEXT, TEXT]


@pytest.mark.parametrize("sign", ["   ", ",", " | ", "\t"])
def test_no_reference_covers_the_header_of_rows_that_are_shown(sign):
    header = sign.join(["Kunde", "Ort", "Betrag"])
    rows = [sign.join([line[:40], WORDS[n % 12], "9"]) for n, line in enumerate(LINES[20:26])]
    hook("\n".join([*LINES[:20], header, *rows[:4]]), "./report", context="s")
    body = hook("\n".join([*LINES[:20], header, *rows]), "./report", context="s").body
    assert "same as earlier" in body
    assert header in body


def test_a_failure_is_shown_whole_again_even_if_the_run_exits_with_0():
    report = cases.load("pytest/short-tracebacks").call.output
    first, again = (hook(report, "./ci.sh", context="s").text for _ in "ab")
    assert "same as earlier" not in again
    assert set(first.splitlines()) <= set(again.splitlines())


def test_a_reference_does_not_renew_the_lines_behind_it():
    now = 1000
    shown = memory.Memory(lambda: now)
    call = support.call_of(TEXT, "./survey", exit_code=0)
    pipeline.rehearse(call, shown)
    now += memory.MAX_AGE_SECONDS - 60
    assert "same as earlier" in pipeline.rehearse(call, shown).text
    now += 120
    assert pipeline.rehearse(call, shown).text == TEXT


def test_a_line_that_was_shown_in_part_is_not_remembered():
    blob = base64.b64encode(random.Random(0).randbytes(3000)).decode()
    logo, shown = f"The logo is data:image/png;base64,{blob}", memory.Memory()
    view = pipeline.rehearse(support.call_of(f"{TEXT}\n{logo}", "./survey", exit_code=0), shown)
    assert blob not in view.text
    (result,) = shown.recall()
    whole, clipped = memory.checksums([LINES[0], logo])
    assert whole in result.lines and clipped not in result.lines


@pytest.mark.parametrize("padding", ["", "\x1b[32m" + " " * 80], ids=["unchanged", "a view"])
def test_around_a_secret_lines_are_remembered_and_its_own_line_is_not(padding):
    secret, shown = "DB_PASSWORD=hunter2", memory.Memory()
    lines = [*LINES[:24], secret, *(line + padding for line in LINES[24:])]
    call = support.call_of("\n".join(lines), "./survey", exit_code=0)
    assert pipeline.rehearse(call, shown).applied is bool(padding)
    (result,) = shown.recall()
    assert memory.checksums([secret])[0] not in [*result.lines, *result.bare_lines]
    again = pipeline.rehearse(call, shown).text
    assert "same as earlier" in again and secret in again
