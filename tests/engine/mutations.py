"""The pinned outputs as pipes, terminals and other systems change them."""

import re

from tests.pinned_views import cases

# More costs time and reaches no other code: a small budget makes a short text a long one.
_MOST_CHARS = 25_000


def with_crlf(text):
    return text.replace("\n", "\r\n")


def with_bom(text):
    return "\ufeff" + text


def _stretch(rng, items):
    start = rng.randrange(len(items) + 1)
    return slice(start, start + rng.choice((1, 1, 2, 5, 30)))


def _head(rng, text):
    return "".join(_lines(text)[: rng.randint(1, text.count("\n") + 1)])


def _tail(rng, text):
    return "".join(_lines(text)[rng.randint(0, text.count("\n")) :])


def _head_bytes(rng, text):
    return text[: rng.randint(0, len(text))]


def _tail_bytes(rng, text):
    return text[rng.randint(0, len(text)) :]


def _cut_columns(rng, text):
    width = rng.choice((20, 40, 80, 120))
    return "\n".join(line[:width] for line in text.split("\n"))


def _filtered(rng, text):
    share = rng.choice((0.03, 0.3))
    return "".join(line for line in _lines(text) if rng.random() > share)


def _dropped(rng, text):
    lines = _lines(text)
    del lines[_stretch(rng, lines)]
    return "".join(lines)


def _doubled(rng, text):
    lines = _lines(text)
    stretch = _stretch(rng, lines)
    lines[stretch] *= rng.choice((2, 2, 12))
    return "".join(lines)


def _swapped(rng, text):
    lines = _lines(text)
    for _ in range(rng.choice((1, 10)) if lines else 0):
        one, other = rng.randrange(len(lines)), rng.randrange(len(lines))
        lines[one], lines[other] = lines[other], lines[one]
    return "".join(lines)


def _coloured(rng, text):
    share = rng.choice((0.1, 1))
    return re.sub(
        r"(?m)^.+", lambda m: f"\x1b[32m{m[0]}\x1b[0m" if rng.random() < share else m[0], text
    )


def _reworded(rng, text):
    """One word or sign has another spelling, everywhere or now and then."""
    word = rng.choice(re.findall(r"\w+|[^\w\n]", text) or ["x"])
    other = rng.choice(("", "0", "²", "9" * 30, "1e999", "é ü", "\udcff", "\t", "\n", "[", "`, 3"))
    share = rng.choice((0.1, 1))
    return re.sub(re.escape(word), lambda _: other if rng.random() < share else word, text)


def _joined(rng, text):
    return text + _piece(rng, cases.load(rng.choice(cases.names())).call.output)


def _interleaved(rng, text):
    lines, other = _lines(text), _lines(_joined(rng, ""))
    for _ in range(5):
        at = rng.randint(0, len(lines))
        lines[at:at] = other[_stretch(rng, other)]
    return "".join(lines)


def _lines(text):
    return re.findall(r".*\n|.+", text)


def _piece(rng, text):
    if len(text) <= _MOST_CHARS or rng.random() < 0.1:
        return text
    return text[: _MOST_CHARS // 2].rpartition("\n")[0] + text[text.find("\n", -_MOST_CHARS // 2) :]


_CHANGES = (
    *(_head, _tail, _head_bytes, _tail_bytes, _cut_columns, _filtered, _dropped, _doubled),
    *(_swapped, _coloured, _reworded, _reworded, _joined, _interleaved),
    lambda _, text: with_crlf(text),
    lambda _, text: with_bom(text),
)


def mutated(rng, text):
    text = _piece(rng, text)
    for change in rng.choices(_CHANGES, k=rng.choice((1, 1, 2, 3))):
        text = change(rng, text)
    return text


def with_long_run(rng, text):
    """A few characters of a line, many thousand times: what a pattern that backtracks chokes on."""
    lines = _lines(_piece(rng, text))
    for at in rng.sample(range(len(lines)), min(len(lines), 2)):
        line = lines[at].rstrip("\n")
        start = rng.randint(0, len(line))
        run = rng.choice((line[start : start + rng.choice((1, 1, 2, 8))] or " ", " "))
        rest = rng.choice((line[start:], "!"))
        lines[at] = f"{line[:start]}{run * (30_000 // len(run))}{rest}\n"
    return "".join(lines)
