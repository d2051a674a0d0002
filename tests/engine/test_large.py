"""The shortcuts that only large output takes give the answers that the long way does."""

import random

import pytest

from benchmarks import bulk
from tinyjuice import compress_tool_result
from tinyjuice.base.text import Haystack
from tinyjuice.compressors import browser, kubernetes
from tinyjuice.view import tokens
from tinyjuice.view.ranking import ByLine


def test_a_haystack_holds_exactly_what_its_text_does():
    rng = random.Random(0)
    pieces = ["ok", "1", "20", " ", "  ", "\n", "\t", ":", "é", "\ud83d", "\0", "FAIL", "[", "x9y"]
    text = "".join(rng.choices(pieces, k=15_000))
    marks = ["".join(rng.choices(pieces, k=rng.randrange(1, 6))) for _ in range(1500)]
    haystack = Haystack(text)
    assert {mark in text for mark in marks} == {True, False}
    assert [mark for mark in marks if (mark in haystack) != (mark in text)] == []


def test_haystacks_in_turn_each_answer_for_their_own_text_and_case():
    first, second = ("ok 1\n" * 3000 + word for word in ("Ünknown PASSWORD", "other"))
    assert "PASSWORD" in Haystack(first)
    assert "password" not in Haystack(f"\n{first}\n")
    assert Haystack(first, any_case=True).find("ünknown password") == first.index("Ü")
    assert "other" in Haystack(second)
    assert "PASSWORD" not in Haystack(second)


@pytest.mark.parametrize("at", [0, 299_995, 600_000])
def test_a_haystack_finds_a_mark_at_its_ends_and_across_its_chunks(at):
    assert "Tests run: 4" in Haystack(
        "a\n" * (at // 2) + "Tests run: 4" + "\nb" * (300_000 - at // 2)
    )


def test_an_estimate_stops_only_once_it_has_enough():
    text = "one line of 5 words\n" * 30_000
    whole = tokens.estimate(text)
    assert tokens.up_to(text, whole) == whole
    assert 40_000 < tokens.up_to(text, 40_000) < whole


def test_claims_by_line_behave_as_a_dict():
    claims = ByLine()
    claims[5] = 0
    claims.fill([4, 5, 90], 7, replace=False)
    claims |= {1: 2}
    del claims[4]
    assert dict(claims) == {1: 2, 5: 0, 90: 7} and len(claims) == 3
    assert 5 in claims and not any(index in claims for index in (-1, 4, 1000))
    assert claims.as_list(3) == [None, 2, None] and len(claims.as_list(500)) == 500


@pytest.mark.parametrize("name", bulk.KINDS)
def test_the_benchmark_gets_a_view_with_the_buried_lines(name, monkeypatch):
    # So that the lines lie past what these two read closely.
    monkeypatch.setattr(browser, "_MAX_PAGE_LINES", 1000)
    monkeypatch.setattr(kubernetes, "_COMPARED_OBJECTS", 20)
    kind = bulk.KINDS[name]
    tool = kind.command if kind.command.startswith("mcp__") else "Bash"
    arguments = {"command": kind.command} if tool == "Bash" else {}
    result = compress_tool_result(kind.output(200_000), tool, arguments)
    assert result.applied
    assert [words for words in kind.buried if words not in result.text] == []
