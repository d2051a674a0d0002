"""`tinyjuice retrieve`. Agents run it, so it starts fast and never writes."""

import argparse
import os
import sys

from tinyjuice.base.text import printable, to_bytes
from tinyjuice.storage import retrieval, store

# Which host runs us cannot be known here. Every one passes on this much of a command's output,
_ALWAYS_FITS = 7500
# and most, this much.
_USUALLY_FITS = 28_000


def _count(value: str) -> int:
    if not value.isdecimal():
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number")
    return int(value)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "tinyjuice retrieve", description="Print the exact original of a view, or part of it."
    )
    add = parser.add_argument
    add("token", metavar="TOKEN", help="from the view's footer")
    add("--lines", action="append", metavar="A:B", help="lines A to B; several as 2:3,9:10")
    add("--path", help="a part of JSON in jq's notation, such as '.items[10:200]'")
    add("--grep", metavar="PATTERN", help="lines or JSON rows with this regex, or else this text")
    add("-i", "--ignore-case", action="store_true", help="match in either case")
    add("-C", "--context", type=_count, default=0, metavar="N", help="lines around each match")
    add("--chars", metavar="A:B", help="characters A to B of what the other flags select")
    add("--max-bytes", type=_count, metavar="N", help="print at most N, and say how to go on")
    return parser


def main(arguments: list[str]) -> int:
    flags = vars(_parser().parse_args(arguments))
    try:
        part = to_bytes(retrieval.take(store.get(flags.pop("token")), **flags))
    except (ValueError, LookupError, OSError) as error:
        print(f"tinyjuice: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    is_part = any(flags[name] is not None for name in ("lines", "path", "grep", "chars"))
    may_be_cut = is_part and flags["max_bytes"] is None and not sys.stdout.isatty()
    try:
        # A script may be reading, so the part stays whole and the advice goes to standard error.
        if may_be_cut and len(part) > _ALWAYS_FITS:
            _advise_pieces(len(part))
        sys.stdout.buffer.write(part)
        sys.stdout.buffer.flush()
        # Some hosts keep only the end of so long an output.
        if may_be_cut and len(part) > _USUALLY_FITS:
            _advise_pieces(len(part), "" if part.endswith(b"\n") else "\n")
    except BrokenPipeError:  # `| head` has read enough
        os._exit(0)
    return 0


def _advise_pieces(size: int, lead: str = "") -> None:
    limit = f"{_USUALLY_FITS} (or {_ALWAYS_FITS})" if size > _USUALLY_FITS else _ALWAYS_FITS
    advice = f"If you see it cut, add --max-bytes {limit}: each piece says how to get the next."
    print(f"{lead}tinyjuice: this part has {size} bytes. {advice}", file=sys.stderr, flush=True)
