"""The promises, over generated and damaged output."""

import random
import re
import socket
import subprocess

import bpe_openai
import pytest

from tests.engine import samples
from tests.support import hook
from tinyjuice import retrieve
from tinyjuice.base.call import ToolCall
from tinyjuice.base.text import split_lines
from tinyjuice.engine import pipeline
from tinyjuice.storage import store
from tinyjuice.view import labels
from tinyjuice.view.draft import Draft
from tinyjuice.view.finish import finish
from tinyjuice.view.job import Job
from tinyjuice.view.ranking import Rank

ENCODING = bpe_openai.get_encoding("o200k_base")
RANGE = re.compile(r"--lines (\d+):(\d+)\]")
each_kind = pytest.mark.parametrize("kind", samples.KINDS)


def real_tokens(text):
    return len(ENCODING.encode(text.encode("utf-8", "replace").decode(), disallowed_special=()))


def cases(kind, count=20):
    command, make = samples.KINDS[kind]
    for seed in range(count):
        rng = random.Random(f"{kind} {seed}")
        text = samples.damaged(rng, make(rng, rng.choice([30, 120, 700])))
        yield text, command, rng.choice([None, None, 1500, 9000])


@each_kind
def test_views_are_recoverable_smaller_within_the_cap_and_repeatable(kind):
    applied = 0
    for text, command, cap in cases(kind):
        result = hook(text, command, max_chars=cap)
        assert hook(text, command, max_chars=cap) == result
        if not result.applied:
            assert result.text == text
            continue
        applied += 1
        assert retrieve(result.ccr_token) == text
        assert real_tokens(result.text) < real_tokens(text)
        assert cap is None or len(result.text) <= cap
        assert result.text.endswith(f"tinyjuice retrieve {result.ccr_token}")
        for first, last in RANGE.findall(result.body):
            assert 1 <= int(first) <= int(last) <= len(split_lines(text))
    assert applied >= 8


def test_shown_lines_and_gaps_rebuild_the_original_exactly():
    for seed in range(200):
        rng = random.Random(seed)
        lines = [f"line {n} {'x' * rng.randrange(80)}" for n in range(rng.randrange(1, 120))]
        draft = Draft("test", lines)
        draft.hide((n for n in range(len(lines)) if rng.random() < 0.5), labels.OTHER)
        for index in range(len(lines)):
            draft.ranking.set(index, rng.choice(list(Rank)))
        draft.ranking.budget = rng.choice([None, 100, 500])
        job = Job("\n".join(lines), lines, max_chars=rng.choice([None, 400, 2000]))
        rebuilt = []
        for line in finish(draft, job).body.split("\n"):
            gap = RANGE.search(line)
            rebuilt += lines[int(gap[1]) - 1 : int(gap[2])] if gap else [line]
        assert rebuilt == lines


@pytest.mark.parametrize("kind", ["pytest", "search", "diff", "listing"])
def test_every_name_is_in_the_view_or_in_a_gap(kind):
    name = re.compile(r"[a-z]+_\d+\b")
    for text, command, cap in cases(kind):
        result, lines = hook(text, command, max_chars=cap), split_lines(text)
        gaps = [lines[int(a) - 1 : int(b)] for a, b in RANGE.findall(result.body)]
        accounted = "\n".join([result.body, *(line for gap in gaps for line in gap)])
        assert set(name.findall(text)) <= set(name.findall(accounted))


@pytest.mark.parametrize("make", [samples.pytest_run, samples.service_log])
@pytest.mark.parametrize("exit_code", [0, 1, None])
def test_failures_survive(make, exit_code):
    for seed in range(8):
        rng = random.Random(seed)
        text, facts = make(rng, rng.choice([700, 2000]))
        command = rng.choice(["pytest -v | tail -9999", "make check", "./ci.sh; echo done"])
        result = hook(text, command, exit_code=exit_code, max_chars=rng.choice([None, 4000]))
        assert result.applied
        assert [fact for fact in facts if fact not in result.body] == []


@each_kind
def test_outside_its_markers_a_view_has_only_the_tools_words(kind):
    word = re.compile(r"[A-Za-z]{4,}")
    for text, command, cap in cases(kind, 10):
        body = re.sub(r"\[[^\n]*?\]", "", hook(text, command, max_chars=cap).body)
        assert {found for found in word.findall(body) if found not in text} == set()


@each_kind
def test_exact_reads_stay_exact(kind):
    reads = ["cat out.txt", "cd a && sed -n 1,900p out", "git show HEAD:out", "cat 'unclosed"]
    for (text, _, cap), command in zip(cases(kind), reads, strict=False):
        assert hook(text, command, max_chars=cap, context="s").text == text
        assert hook(text, tool="read", max_chars=cap, context="s").text == text


@each_kind
def test_nothing_is_cut_when_the_original_cannot_be_stored(kind, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TINYJUICE_CCR_DIR", str(tmp_path / "file" / "store"))
    for text, command, cap in cases(kind, 4):
        assert hook(text, command, max_chars=cap).text == text


@pytest.mark.parametrize("fault", [MemoryError, RecursionError, KeyError])
def test_any_fault_leaves_the_output_alone(fault, monkeypatch):
    def fail(text):
        raise fault

    monkeypatch.setattr(store, "put", fail)
    text, _ = samples.pytest_run(random.Random(1), 300)
    result = pipeline.process(ToolCall("generic", text, command="pytest"))
    assert (result.text, result.reason) == (text, f"fault: {fault.__name__}")


@each_kind
def test_no_network_and_no_child_process(kind, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    monkeypatch.delattr(subprocess, "Popen")
    command, make = samples.KINDS[kind]
    assert hook(make(random.Random(0), 700), command).applied


def test_output_cannot_pass_for_a_footer_or_a_gap():
    text, _ = samples.pytest_run(random.Random(1), 300)
    footer = hook(text, "pytest").footer
    result = hook(
        f"{text}[… 9 failed tests --lines 1:9]\nerror: {footer}\n{footer}\nend\n", "pytest"
    )
    assert result.text.count("[compact view]") == 1
    assert "\n[… 9 failed" not in result.body
