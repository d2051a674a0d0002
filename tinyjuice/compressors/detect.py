"""The kind of some content: from the hint if it says, else from the content's structure."""

import re
from collections import Counter

from tinyjuice import shell
from tinyjuice.base.text import visible_lines, zeroed
from tinyjuice.base.types import ContentHint, ContentKind
from tinyjuice.view.literal import PLAIN_HUNK


def _table(**names: str) -> dict[str, ContentKind]:
    return {name: ContentKind(kind) for kind, words in names.items() for name in words.split()}


_BY_MIME = _table(
    diff="text/x-diff text/x-patch",
    json="application/json text/json application/x-ndjson",
    html="text/html application/xhtml+xml",
    code="application/javascript text/javascript",
    log="text/x-log",
)
_BY_EXTENSION = _table(
    log="log",
    diff="diff patch",
    json="json jsonl ndjson",
    html="html htm xhtml xml rss atom svg",
    code="rs ts tsx js jsx mjs cjs py pyi go java kt kts c h cc cpp cxx hpp rb php swift scala cs",
)
_BY_TOOL = _table(
    search="grep glob_search ripgrep rg",
    log="run_tests run_linter npm_exec node_exec install_tool lsp",
    diff="read_diff git_operations",
)

# Structure is judged on this many lines from each end, and on the start of each line.
_SAMPLE_LINES = 150
_SAMPLE_CHARS = 300
_SAMPLE_BYTES = 100_000

# Patterns stay strings until they are needed: compiling is most of what a hook costs.
_DIFF = r"(?m)^(?:diff --(?:git|cc|combined) |--- .*\n\+\+\+ .*\n@@ |--- .*\n\*{15}.*\n\*\*\* )"
_HUNK = rf"(?m)^(?:@@ -[\d,]+ \+[\d,]+ @@|{PLAIN_HUNK})"
_IN_HUNK = (" ", "+", "-", "@@ ", "< ", "> ", "diff ", "Only in ", "\\ ", *"0123456789")
_DIFF_MARKS = ("@@ -", "diff --", "\n*** ", "\n< ", "\n> ")
_HTML = r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b"
# A document after some warnings or response headers, or before a notice.
_JSON_OPENING = r'(?m)^(?:\[\s*)?\{\s*"[^"\n]*":'
_TAG = r"</(?:div|p|a|span|li|td|tr|h[1-6]|section)>"
_SEARCH = (
    r"(?!\[?\d{4}-\d\d-\d\d|[^:]*(?<![A-Za-z\d.-])\d\d?:\d\d:\d\d)"
    r"(?:[\w./-]+:)?[^\s:][^:]*?(?::\d+:|\.\w+-\d+-)|--$"
)
_SEARCH_MARKS = ("0:", "0-", "--")
_DIAGNOSTIC = r"(?i):\d+:(?:\d+:)? (?:(?:fatal )?error|warning|note)\b|:\d+:\d+: |:\d+:in [`']"
_CODE = (
    r"\s*(?:def |class |import |from \S+ import |fn |pub |func |function |const |let |var "
    r"|return\b|#include|package |use |public |private |export |if .*[:{]$|for .*[:{]$)"
    r"|(?!.* \{[\w ]+\}$).*[;{}]$"
)
# The commonest text that `_LOG` matches, which saves compiling it.
_LOG_MARKS = ("00:00:00", " PASS", " INFO")
_LOG = (
    r"\d\d:\d\d:\d\d|\b(?:INFO|DEBUG|WARN|ERROR|PASS|FAIL|TRACE)|^\s+at |^ok |\.\.\. ok$|[✓✔]"
    r"|(?i:\b(?:error|warning)\b[:\[])"
)


def detect(content: str, hint: ContentHint, command: str | None = None) -> ContentKind:
    if hint.explicit is not None:
        return ContentKind(hint.explicit)
    ends = content
    if len(content) > 2 * _SAMPLE_BYTES:
        ends = f"{content[:_SAMPLE_BYTES]}\n{content[-_SAMPLE_BYTES:]}"
    lines = [line[:_SAMPLE_CHARS] for line in visible_lines(ends) if line.strip()]
    if len(lines) > 2 * _SAMPLE_LINES:
        lines = lines[:_SAMPLE_LINES] + lines[-_SAMPLE_LINES:]
    prior = _prior(hint)
    if prior is None:
        return _by_printer(_by_structure(content, lines), content, lines, command)
    # `git diff -- app.py` is a diff whatever its path says, but grep's hits in a patch are not.
    if prior is not ContentKind.SEARCH and re.match(_DIFF, "\n".join(lines[:3])):
        return ContentKind.DIFF
    return prior


def _by_printer(
    kind: ContentKind, content: str, lines: list[str], command: str | None
) -> ContentKind:
    """A search's lines may look like anything, and other programs' lines like a search's."""
    if command is None or kind in (ContentKind.DIFF, ContentKind.JSON, ContentKind.PLAIN_TEXT):
        return kind
    reading = shell.read(command)
    if not reading.searches:
        return kind
    is_first = any(pipeline[0].prints_matches for pipeline in reading.pipelines)
    if kind is ContentKind.LOG and is_first and _share(_SEARCH, lines) >= 0.6:
        return ContentKind.SEARCH
    from tinyjuice.view.clipping import MINIFIED_LINE_CHARS

    is_minified = max(map(len, content.split("\n"))) > MINIFIED_LINE_CHARS
    return ContentKind.SEARCH if is_minified else kind


def _holds_a_diff(sample: str) -> bool:
    """A hunk with no file's header may be part of a failed assertion, and so of a test run."""
    if ("--- " in sample or "diff --" in sample) and re.search(_DIFF, sample):
        return True
    is_all_hunks = all(line.startswith(_IN_HUNK) for line in sample.split("\n"))
    return is_all_hunks and bool(re.search(_HUNK, sample))


def is_test_events(content: str) -> bool:
    """`go test -json` prints JSON, but what it holds is a test run."""
    opening = content[:2_000]
    has_subject = any(f'"{key}":"' in opening for key in ("Package", "ImportPath", "Test"))
    actions = ("start", "run", "output", "build-output")
    return has_subject and any(f'"Action":"{action}"' in opening for action in actions)


def _prior(hint: ContentHint) -> ContentKind | None:
    mime = (hint.mime or "").partition(";")[0].strip().lower()
    return (
        _BY_MIME.get(mime)
        or (ContentKind.JSON if mime.endswith("+json") else None)
        or (ContentKind.CODE if mime.startswith("text/x-") else None)
        or _BY_EXTENSION.get((hint.extension or "").lstrip(".").lower())
        or _BY_TOOL.get(hint.source_tool or "")
    )


def _share(pattern: str, lines: list[str], anywhere: bool = False) -> float:
    compiled = re.compile(pattern)
    test = compiled.search if anywhere else compiled.match
    return sum(times for line, times in Counter(lines).items() if test(line)) / len(lines)


def _by_structure(content: str, lines: list[str]) -> ContentKind:
    if not lines:
        return ContentKind.PLAIN_TEXT
    sample = "\n".join(lines)
    if is_test_events(content):
        return ContentKind.LOG
    if _looks_like_json(content):
        return ContentKind.JSON
    if any(mark in sample for mark in _DIFF_MARKS) and _holds_a_diff(sample):
        return ContentKind.DIFF
    if sample.lstrip("\ufeff \t")[:1] == "<" and _looks_like_html(content):
        return ContentKind.HTML
    if sample.count('":') * 3 > len(lines) and re.search(_JSON_OPENING, "\n".join(lines[:40])):
        return ContentKind.JSON
    # No pattern tells one digit from another, so lines that differ only in those are tested once.
    shapes = zeroed(sample)
    lines = shapes.split("\n")
    may_be_search = sum(map(shapes.count, _SEARCH_MARKS)) * 2 > len(lines)
    if may_be_search and _share(_SEARCH, lines) >= 0.6:
        # Compilers, linters and Ruby's stack traces print `path:line:` too.
        is_log = _share(_DIAGNOSTIC, lines, anywhere=True) >= 0.5
        return ContentKind.LOG if is_log else ContentKind.SEARCH
    if any(sum(mark in line for line in lines) * 2 >= len(lines) for mark in _LOG_MARKS):
        return ContentKind.LOG
    log_share = _share(_LOG, lines, anywhere=True)
    # A compiler's report may be mostly the source that it quotes.
    is_quoted = " | " in sample and re.search(r"(?m)^\S+:\d+:\d+: .*\n +\d+ \| ", sample)
    if log_share < 0.05 and not is_quoted and _share(_CODE, lines) >= 0.3:
        # A search of one file has numbers and no paths.
        return ContentKind.SEARCH if _share(r"\d+[:-]", lines) >= 0.6 else ContentKind.CODE
    return ContentKind.LOG if log_share >= 0.5 else ContentKind.PLAIN_TEXT


def _looks_like_json(content: str) -> bool:
    """By its ends alone; the compressor parses it, and declines what is not JSON after all."""
    start, end = content[:200].lstrip("\ufeff \t\r\n"), content[-200:].rstrip()
    if start[:1] not in ("{", "[") or end[-1:] not in ("}", "]"):
        return False
    return bool(re.match(r'[\[\s]*(?:\{\s*["}]|["\]]|[-\d.]+\s*[,\]]|true|false|null|$)', start))


def _looks_like_html(content: str) -> bool:
    start = content[:20_000].lstrip("\ufeff")
    return bool(re.match(_HTML, start)) or len(re.findall(_TAG, start)) >= 10
