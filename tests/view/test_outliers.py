"""The odd one out stays, at any size and in any language; and so do headings."""

import random
import re

import pytest

from tests.support import hook
from tinyjuice.view import clipping

# Each has a steady word, a steady number and a number that varies.
LAYOUTS = {
    "log": "2026-03-01 10:{minute:02}:{second:02} INFO job {word} pool={fixed} took {measure} ms",
    "logfmt": "t={n} job={name}{n} state={word} retries={fixed} bytes={measure}",
    "german": "Auftrag {name}-{n} wurde {word} mit Stufe {fixed} nach {measure} Sekunden",
    "japanese": "処理 {n} 番 状態 {word} 優先度 {fixed} 所要 {measure} 秒",
    "russian": "Задача {n} узел {name} статус {word} код {fixed} размер {measure}",
    "table": "{name}-{n:<8} {word:<14} {fixed:<6} {measure}",
    "boxed": "| {n:>5} | {name:<8} | {word:<12} | {fixed:>4} | {measure:>9} |",
    "colons": "{name}{n}:x:{word}:{fixed}:{measure}:/home/{name}",
    "zero-padded": "job {name} {word} {fixed} took {measure:06}",
    "csv": "{n},{name},{word},{fixed},{measure}",
    "json lines": '{{"id":{n},"name":"{name}","state":"{word}","tier":{fixed},"size":{measure}}}',
    "build": "   Compiling {name}{n} v1.{n}.0 {word} {fixed} {measure}",
    "tests": "tests/test_{name}.py::test_{n} PASSED {word} {fixed} {measure}",
}
NAMES = ("alder", "birch", "cedar", "damson", "elm", "fir", "gorse", "hazel")
ODD_WORDS = ("verwaist", "suspendu", "保留", "отложено", "Stale")


def output(layout, count, rng, changes):
    lines = []
    for n in range(count):
        fields = {"n": n, "minute": n // 60 % 60, "second": n % 60, "name": rng.choice(NAMES)}
        fields |= {"word": "ready", "fixed": 4, "measure": rng.randrange(20, 90)}
        change = changes.get(n, {})
        lines.append(LAYOUTS[layout].format(**fields | change) + change.get("remark", ""))
    return "\n".join(lines) + "\n"


def needle(kind, count, rng):
    at, word = rng.randrange(count // 4, count * 3 // 4), rng.choice(ODD_WORDS)
    number = rng.randrange(70_000, 99_000)
    if kind == "shift":
        return number, {n: {"fixed": number} for n in range(at, count * 3 // 4 + 1)}
    value = {"remark": f" ({word})", "word": word, "fixed": number, "measure": number}[kind]
    return word if kind in ("remark", "word") else number, {at: {kind: value}}


@pytest.mark.parametrize("kind", ["remark", "word", "fixed", "shift", "measure"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_planted_value_is_shown(layout, kind):
    rng = random.Random(f"{layout} {kind}")
    for count, cap in ((40, None), (900, None), (900, 4000)):
        value, changes = needle(kind, count, rng)
        text = output(layout, count, rng, changes)
        result = hook(text, "./run", exit_code=0, max_chars=cap)
        assert re.search(rf"(?<!\w)0*{value}(?!\w)", result.text)
        assert count < 900 or len(result.text) < len(text) * 0.7


def test_a_change_between_two_windows_is_seen():
    changes = {n: {"fixed": 77_777} for n in range(3001, 6000)}
    assert "77777" in hook(output("german", 6000, random.Random(0), changes), "./run").text


def test_odd_lines_that_do_not_fit_are_counted():
    rng = random.Random(0)
    lines = output("german", 3000, rng, {}).split("\n")
    for n in range(20, 2980, 30):
        lines[n] = "".join(rng.choices("abcdefg", k=9)) + rng.choice("!?;:%&") * rng.randrange(9)
    assert re.search(r"\[… \d+ unusual lines", hook("\n".join(lines), "./run", max_chars=1500).text)


@pytest.mark.parametrize("title", ["===== {} =====", "==> {} <==", "# Source: {}", "[{}]", "{}:"])
@pytest.mark.parametrize("cap", [None, 3000])
def test_every_heading_stays_and_no_line_stands_under_another(title, cap):
    rng, parts = random.Random(0), []
    for name in NAMES:
        changes = {77: {"word": "verwaist"}} if name == "elm" else {}
        parts.append(f"{title.format(name.upper())}\n{output('german', 150, rng, changes)}")
    view = hook("".join(parts), "./each-host", max_chars=cap).text
    places = [view.index(title.format(name.upper())) for name in NAMES]
    assert places == sorted(places)
    assert "verwaist" not in view[places[0] : places[4]]
    assert places[4] < view.index("wurde verwaist") < places[5]


@pytest.mark.parametrize("seed", range(5))
def test_a_cut_never_falls_inside_a_word_or_a_number(seed):
    rng = random.Random(seed)
    words = rng.choices(["-12.75", "1,024,000", "größer", "snake_case", "A1" * 60, "x"], k=400)
    text = " ".join(words)
    for start, stop in clipping.ends(text, rng.randrange(100, 600), rng.randrange(len(text))):
        assert set(text[start:stop].split()) <= set(words)


@pytest.mark.parametrize("labels", [("want: ", "got: "), ("erwartet war ", "es kam "), ("", "")])
def test_two_long_lines_that_are_compared_show_where_they_differ(labels):
    want = " ".join(f"w{n}" for n in range(9000))
    got = want.replace(" w4321 ", " W4321 ")
    text = f"FAIL: the texts differ\n{labels[0]}{want}\n{labels[1]}{got}\n"
    view = hook(text, "./check", exit_code=1, max_chars=9000).text
    assert len(view) < 9000
    assert " w4321 " in view and " W4321 " in view


def test_a_slow_test_is_shown_though_only_the_json_around_it_says_so():
    event = '{{"Action":"{}","Package":"shop","Test":"Test{}",{}}}\n'.format
    text = "".join(
        event("output", n, f'"Output":"--- PASS: Test{n} (0.00s)\\n"')
        + event("pass", n, f'"Elapsed":{581 if n == 40 else 0}')
        for n in range(80)
    )
    view = hook(text, "go test -json ./...").text
    assert "581" in view and len(view) < len(text) / 4


@pytest.mark.parametrize(("command", "exit_code"), [("./x", 1), ("./x 2>&1 | tail -n 5000", 0)])
def test_a_failure_in_unknown_words_is_not_cut_even_if_a_pipe_hides_the_status(command, exit_code):
    rng = random.Random(0)
    words = "Tabelle Spalte wird gelesen und mit dem Bestand verglichen, danach (neu) sortiert"
    lines = [" ".join(rng.choices(words.split(), k=rng.randrange(3, 14))) for _ in range(1500)]
    lines[700] = "Migration ist fehlgeschlagen weil die Spalte fehlt"
    assert lines[700] in hook("\n".join(lines), command, exit_code=exit_code).text


@pytest.mark.parametrize(
    ("usual", "unusual"), [("{} kB", "812.4 MB"), ("{}ms", "9.2s"), ("{} rows", "41,204 rows")]
)
def test_an_outlying_number_is_shown_however_it_is_spelled(usual, unusual):
    rng = random.Random(0)
    sizes = [usual.format(rng.randrange(20, 90)) for _ in range(60)]
    sizes[33] = unusual
    lines = [f"unpacked layer ({size})" for size in sizes + sizes[:30] * 60]
    view = hook("\n".join(lines), "./pull", exit_code=0).text
    assert f"unpacked layer ({unusual})" in view and len(view) < 6000
