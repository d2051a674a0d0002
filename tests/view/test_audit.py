"""Each kind of false claim is caught, shows its line, and is counted."""

import zlib

import pytest

from tinyjuice.view import audit, labels, markers
from tinyjuice.view.draft import Draft
from tinyjuice.view.finish import finish
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Label, Reference

LISTS = ["KEEP", "src/a.py", "DELETE", "src/b.py"]
DIFF = ["--- a/x", "+++ b/x", "@@ -1,3 +1,3 @@", "-rate = 1\r", "+rate = 1", " ---------", "+"]
ASSERTION = ["AssertionError: tables differ", "- |-----|", "+ |:----|"]
LONG = [f"step {name} of the nightly job went as it always does" for name in "abcdefgh"]


def start(lines, command=None):
    job = Job.of("\n".join(lines) + "\n", command=command)
    return Draft("test", job.lines), job


def merge_lists(draft):
    draft.restate(1, "src/a.py src/b.py")
    draft.fold(3, into=1)


def merge_unordered(draft):
    merge_lists(draft)
    draft.allow_moves(range(4))


def refer(draft, **twins):
    draft.hide(range(4, 8), Reference("lines", "earlier in `./job`", **twins))


def crc(text):
    return zlib.crc32(text.encode())


FALSE = {
    "a lost word": (["copied db SKIPPED"], lambda d: d.restate(0, "copied db"), "restated"),
    "a lost word of another script": (["完了 失敗"], lambda d: d.restate(0, "完了"), "restated"),
    "a word made up": (["copied db"], lambda d: d.restate(0, "copied db fine"), "restated"),
    "a number cut short": (["took 30412 ms"], lambda d: d.restate(0, "took 304 ms"), "restated"),
    "a fold into other words": (["a ok", "b bad"], lambda d: d.fold(1, into=0), "restated"),
    "a move past a heading": (LISTS, merge_lists, "restated"),
    "a dropped sentence": (["a", "disk full"], lambda d: d.drop(1), "dropped"),
    "a dropped brace": (["{", "}"], lambda d: d.drop(1), "dropped"),
    "a rule dropped from a diff": (DIFF, lambda d: d.drop(5), "dropped"),
    "an empty added line dropped": (DIFF, lambda d: d.drop(6), "dropped"),
    "a rule dropped from an assertion": (ASSERTION, lambda d: d.drop(1), "dropped"),
    "a carriage return lost": (DIFF, lambda d: d.restate(3, "-rate = 1"), "shown"),
    "a sign lost": (DIFF, lambda d: d.restate(4, "rate = 1"), "shown"),
    "quoted spaces squeezed": (["got 'a  b'"], lambda d: d.restate(0, "got 'a b'"), "shown"),
    "a failure called routine": (
        [*LONG, "ERROR: no disk"],
        lambda d: d.hide(range(9), Label("build steps", HideReason.ROUTINE)),
        "hidden",
    ),
    "a reference to other text": (
        LONG,
        lambda d: refer(d, checksums={at: crc(LONG[at - 4]) for at in range(4, 8)}),
        "same as",
    ),
    "a reference up to other text": (
        LONG,
        lambda d: refer(d, checksums={}, above={at: at - 4 for at in range(4, 8)}),
        "same as",
    ),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_shows_its_line_and_is_counted(name, monkeypatch):
    lines, claim, kind = FALSE[name]
    draft, job = start(lines)
    claim(draft)
    monkeypatch.setattr(audit, "RAISES", False)
    view = finish(draft, job)
    assert list(view.failed_claims) == [kind]
    assert lines[-1] in view.body.split("\n")
    assert kind == "hidden" or set(lines) <= set(view.body.split("\n"))


@pytest.mark.parametrize("name", FALSE)
def test_under_test_a_false_claim_raises(name):
    lines, claim, _ = FALSE[name]
    draft, job = start(lines)
    claim(draft)
    with pytest.raises(audit.FalseClaimError):
        finish(draft, job)


def test_lines_move_only_where_the_command_asked_for_no_order():
    draft, job = start(LISTS, "ls src")
    merge_unordered(draft)
    assert finish(draft, job).body == "KEEP\nsrc/a.py src/b.py\nDELETE"
    draft, job = start(LISTS, "ls -t src")
    merge_unordered(draft)
    with pytest.raises(audit.FalseClaimError):
        finish(draft, job)


def test_a_heading_or_a_legend_may_speak_for_words():
    draft, job = start(["a.py:1:x = 1 ok", "a.py:2:y = 2 ok"])
    draft.preface(0, "[every line ends with ok]")
    for index, text in enumerate(("1:x = 1", "2:y = 2")):
        draft.restate(index, text)
        draft.head([index], "a.py")
    assert finish(draft, job).body == "[every line ends with ok]\na.py\n1:x = 1\n2:y = 2"


def test_what_is_left_out_is_said_and_comes_back_in_a_lossless_view():
    def view(lossless):
        draft, job = start(["12:00:01 started"])
        draft.leave_out("times", r"^\S+ ")
        draft.restate(0, "started")
        return finish(draft, job, lossless)

    assert (view(False).body, view(False).lossy) == ("[left out: times]\nstarted", True)
    assert (view(True).body, view(True).lossy) == ("12:00:01 started", False)


def test_a_reference_needs_its_twin_in_the_view():
    draft, job = start(LONG[:4] * 2)
    refer(draft, checksums={}, above={at: at - 4 for at in range(4, 8)})
    draft.hide(range(4), labels.OTHER)
    with pytest.raises(audit.FalseClaimError):
        finish(draft, job)


def test_a_rewrite_that_lost_a_word_is_not_used(monkeypatch):
    monkeypatch.setattr(audit, "RAISES", False)
    job = Job.of('{"state": "frozen", "note": "a\\nb"}')
    assert finish(Draft("test", ["state: frozen", "note: a", "b"], [None] * 3), job)
    assert finish(Draft("test", ["state:", "note: a", "b"], [None] * 3), job) is None


def test_a_marker_whose_counts_do_not_fill_its_range_is_not_used(monkeypatch):
    monkeypatch.setattr(audit, "RAISES", False)
    monkeypatch.setattr(markers, "gap", lambda counts, size, flag, listed: f"[… 2 steps {flag}]")
    draft, job = start(LONG)
    draft.hide(range(6), labels.OTHER)
    assert finish(draft, job) is None


def test_counts_cover_a_gap_with_blank_lines_in_it():
    draft, job = start([*LONG[:4], "", *LONG[4:]])
    draft.hide((0, 1, 2, 3, 5, 6, 7, 8), Label("steps", HideReason.ROUTINE))
    draft.drop(4)
    assert finish(draft, job).body == "[… 8 steps, 1 other line --lines 1:9]"


@pytest.mark.parametrize(
    ("command", "exit_code", "is_hidden"),
    [("./job", 0, True), ("./job", 1, False), ("./job | grep step", 0, False)],
)
def test_noise_stays_if_it_was_picked_or_may_be_why_the_command_failed(
    command, exit_code, is_hidden
):
    draft, job = start(LONG, command)
    draft.hide(range(8), Label("steps", HideReason.ROUTINE))
    assert finish(draft, job.replace(exit_code=exit_code)).lossy is is_hidden
