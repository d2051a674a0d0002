"""Every recorded case gets its pinned view, and that view keeps the case's facts."""

import pytest

from tests.pinned_views import cases, checks
from tests.support import hook

NAMES = cases.names()
# Both tests of a case judge one run of it.
_views = {}


@pytest.fixture
def view(name, monkeypatch):
    if name not in _views:
        for setting in cases.load(name).env:
            monkeypatch.setenv(*setting.split("=", 1))
        for call in cases.load(name).calls:
            result = hook(
                call.output,
                call.command,
                tool=call.tool,
                exit_code=call.exit_code,
                path=call.path,
                mime=call.mime,
                query=call.query,
                context=call.reader.context,
                max_chars=call.reader.max_chars,
            )
        _views[name] = result.text
    return _views[name]


@pytest.mark.parametrize("name", NAMES)
def test_pinned(name, view, request):
    file = cases.load(name).view_file
    if request.config.getoption("--update-views"):
        file.write_bytes(view.encode())
    pinned = file.read_bytes().decode()
    assert view.split("\n") == pinned.split("\n"), "if this is meant, run with --update-views"


@pytest.mark.parametrize("name", NAMES)
def test_facts(name, view):
    found = checks.problems(cases.load(name), view)
    assert not found, "the view " + "; ".join(found)


def test_no_view_outlives_its_case():
    pinned = {f"{path.parent.name}/{path.stem}" for path in cases.FOLDER.glob("*/*.view")}
    assert pinned - set(NAMES) == set()


def test_recorded_facts_are_in_their_originals():
    for case in cases.all_cases():
        if not case.name.startswith("audit/"):
            original = checks.plain(case.call.output)
            assert case.must_keep or case.in_order or case.must_match or case.exact, case.name
            assert [f for f in case.must_keep + case.in_order if f not in original] == [], case.name


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [
        ("must_keep: disk full", "\x1b[31mdisk\x1b[0m  full", "disk"),
        ("must_not_keep: finished", "skipped", "finished"),
        ("in_order: one\nin_order: two", "one two", "two one"),
        ("in_order: one\nin_order: two", "one two", "two"),
        ('must_match: "a \\r"', "a \r", "a \n"),
        (r"must_not_match: \d+ failed", "failed", "3 failed"),
        ("exact: yes", "line\r\n" * 9, "line\n" * 9),
        ("max_view: 3", "abc", "abcd"),
        ("counts_lines: yes", "[… 2 a, 3 b --lines 1:5]", "[… 2 a --lines 1:5]"),
    ],
)
def test_each_check_tells_a_good_view_from_a_bad_one(header, good, bad):
    case = cases.parse("a/b", f"{header}\n{cases.SEPARATOR}" + "line\r\n" * 9)
    assert checks.problems(case, good) == []
    assert len(checks.problems(case, bad)) == 1


@pytest.mark.parametrize("header", ["must_kep: x", "must_keep:", "exact: no", "tool: a\ntool: b"])
def test_a_slip_in_a_header_is_refused(header):
    with pytest.raises(ValueError, match="a/b"):
        cases.parse("a/b", f"{header}\n{cases.SEPARATOR}")
