import re
import shlex

import pytest

from tests.support import cli
from tinyjuice.base.text import strip_colour
from tinyjuice.storage import store
from tinyjuice.storage.retrieval import take

NUMBERED = "".join(f"line {n}\n" for n in range(1, 21))
LONG = "".join(f"줄 {n} of a long log\n" for n in range(1, 3001))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({}, NUMBERED),
        ({"lines": "2:3"}, "line 2\nline 3\n"),
        ({"lines": "19:"}, "line 19\nline 20\n"),
        ({"lines": "20-99"}, "line 20\n"),
        ({"lines": "2:3,9:10"}, "line 2\nline 3\nline 9\nline 10\n"),
        ({"lines": ["9", "2:3", "3"]}, "line 2\nline 3\nline 9\n"),
        ({"lines": "12", "chars": "4:6"}, "e 1"),
        ({"grep": "20"}, "20:line 20\n"),
        ({"grep": "LINE 20", "ignore_case": True}, "20:line 20\n"),
        (
            {"grep": "[37]$", "context": 1, "lines": "1:9"},
            "2-line 2\n3:line 3\n4-line 4\n--\n6-line 6\n7:line 7\n8-line 8\n",
        ),
        ({"grep": "3", "context": 1, "lines": "3:4,13"}, "3:line 3\n4-line 4\n--\n13:line 13\n"),
    ],
)
def test_a_part(flags, expected):
    assert take(NUMBERED, **flags) == expected


def test_lines_keep_their_own_endings():
    assert take("a\r\nb\x0cc\nd", lines="1,3") == "a\r\nd"


@pytest.mark.parametrize(
    ("flags", "error", "message"),
    [
        ({"lines": "5:2"}, ValueError, "not a range"),
        ({"lines": "1,,2"}, ValueError, "not a range"),
        ({"lines": "50:60"}, LookupError, "only 20 lines"),
        ({"chars": "999:"}, LookupError, "only 151 characters"),
        ({"grep": "("}, ValueError, "regular"),
        ({"grep": "LINE"}, LookupError, "No line matches"),
        ({"ignore_case": True}, ValueError, "go with --grep"),
        ({"max_bytes": 5}, ValueError, "from 200"),
        ({"path": "."}, LookupError, "no whole JSON"),
    ],
)
def test_a_bad_request_is_explained(flags, error, message):
    with pytest.raises(error, match=message):
        take(NUMBERED, **flags)


@pytest.mark.parametrize("pattern", ["x + None", "test_q[2-5]", "tax_12(", r"XPASS\|test_q"])
def test_grep_takes_text_as_it_stands_in_a_view(pattern):
    text = "first\ntest_q[2-5]: tax_12(x + None)\n"
    assert take(text, grep=pattern) == "2:test_q[2-5]: tax_12(x + None)\n"


@pytest.mark.parametrize("word", ["word{} ", "\x1b[31mword{}\x1b[0m "])
def test_a_long_line_gives_windows_whose_gaps_hold_the_rest(word):
    line = "".join(map(word.format, range(3000)))
    text = f"first\n{line}\n"
    found = take(text, grep="word(700|2000) ")
    assert len(found) < 1000
    assert "word699 word700 word701" in found
    assert "word2000" in found
    gap = r"\[… --lines 2 --chars (\S+?)\]"
    opened = re.sub(gap, lambda span: take(text, lines="2", chars=span[1]), found)
    assert strip_colour(opened) == f"2:{strip_colour(line)}\n"


def test_a_long_line_says_that_it_has_more_matches_and_is_cut_as_context():
    text = "ab" * 50_000 + "\nneedle\n"
    assert re.fullmatch(r"1:[ab]{2000,2500}\[… more matches .*:100000\]\n", take(text, grep="a"))
    context = f"1-{'ab' * 200}[… --lines 1 --chars 401:100000]\n2:needle\n"
    assert take(text, grep="needle", context=1) == context


@pytest.mark.parametrize("text", [LONG, LONG.replace("\n", "🙂")], ids=["lines", "one line"])
@pytest.mark.parametrize("flags", [{}, {"lines": "1:2500"}, {"chars": "100:40000"}])
def test_pieces_fit_and_add_up_to_the_part(text, flags):
    closing = r"(?:\n\[… \d+ more characters, from mid-line|\[… \d+ more characters): .* (\S+)\]\n"
    joined, piece = "", take(text, **flags, max_bytes=7500)
    while found := re.search(closing, piece):
        assert 7000 < len(piece.encode()) <= 7500
        assert ("mid-line" in piece) == ("🙂" in text)
        joined += piece[: found.start()]
        piece = take(text, **flags | {"chars": found[1]}, max_bytes=7500)
    assert joined
    assert joined + piece == take(text, **flags)


def test_the_command_takes_every_flag():
    flags = "--lines 2:3 --lines 12,13 -i --grep 'E .?3' -C 1 --chars 3: --max-bytes 300"
    done = cli("retrieve", store.put(NUMBERED), *shlex.split(flags))
    assert (done.stdout, done.stderr) == ("line 2\n3:line 3\n--\n12-line 12\n13:line 13\n", "")


def test_a_large_part_stays_whole_for_scripts_and_says_how_to_get_pieces():
    token = store.put(LONG)
    part, whole = (cli("retrieve", token, *flags, stdin=b"") for flags in (["--lines", "1:"], []))
    assert part.stdout == whole.stdout == LONG.encode()
    assert b"add --max-bytes 28000" in part.stderr
    assert whole.stderr == b""
