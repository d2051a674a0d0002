import asyncio
import json
import random
import time
from pathlib import Path

import pytest

import tinyjuice
from tests.support import cli, hook
from tinyjuice import (
    CompressInput,
    CompressOptions,
    ContentHint,
    ContentKind,
    compress_content,
    detect_only,
    retrieve,
    route,
)
from tinyjuice.base import limits

PASSING = "".join(f"tests/test_app.py::test_case_{n} PASSED\n" for n in range(300))
RUN = f"{PASSING}=== 300 passed in 1.20s ===\n"
HITS = "".join(f"src/deep/module.py:{n}:value = compute({n})\n" for n in range(1, 90))
PROSE = "The committee met on Tuesday and, after some talk, put the matter off once more. " * 60
SUMMARY = "[left out: whatever a model did not put in this summary]\nput off"
DIFF = "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+b\n"


def test_options_have_the_nine_fields_and_their_defaults():
    assert vars(CompressOptions()) == {
        "router_enabled": True,
        "ccr_enabled": True,
        "search_enabled": True,
        "code_enabled": True,
        "html_enabled": True,
        "ml_text_enabled": False,
        "min_bytes_to_compress": 2048,
        "ccr_min_tokens": 500,
        "max_inline_chars": None,
    }
    with pytest.raises(TypeError, match="ccr_enable"):
        CompressOptions(ccr_enable=False)


@pytest.mark.parametrize(
    ("content", "hint", "kind"),
    [
        ("x", ContentHint("text/html", "py", "rg", explicit=ContentKind.LOG), "log"),
        ("x", ContentHint("Text/HTML; charset=utf-8", "py", "rg"), "html"),
        ("x", ContentHint(None, ".PY", "rg"), "code"),
        ("x", ContentHint(source_tool="rg"), "search"),
        ("x", ContentHint(source_tool="run_tests"), "log"),
        ("x", ContentHint(source_tool="read_diff"), "diff"),
        ("x", ContentHint(source_tool="shell"), "plain_text"),
        (DIFF, ContentHint(extension="py"), "diff"),
        (DIFF, None, "diff"),
        ('\ufeff[{"a": 1}]\r\n', None, "json"),
        ("<!DOCTYPE html><p>a</p>", None, "html"),
        (HITS, None, "search"),
        ("import os\n\ndef main():\n    return os.sep\n", None, "code"),
        ("2026-01-02T10:11:12Z started\n" * 9, None, "log"),
        ("Jan  2 10:11:12 box cron: ran\n" * 9, None, "log"),
        ("a.c:3:1: error: no\n" * 9, None, "log"),
        (PROSE, None, "plain_text"),
    ],
)
def test_detection(content, hint, kind):
    assert detect_only(content, hint) == kind


def test_view_offers_body_and_footer_and_its_original():
    result = compress_content(RUN)
    assert result.text == f"{result.body}\n{result.footer}"
    assert result.footer.endswith(f"tinyjuice retrieve {result.ccr_token}")
    assert result.compacted_bytes < result.original_bytes == len(RUN)
    assert retrieve(result.ccr_token) == RUN


@pytest.mark.parametrize(
    ("content", "options", "reason"),
    [
        (RUN, {"router_enabled": False}, "router-disabled"),
        (RUN, {"min_bytes_to_compress": 10**6}, "below-min-bytes"),
        (HITS, {"search_enabled": False}, "compressor-disabled"),
        (PROSE, {}, "declined"),
        ("".join(f"f{n}.py:1:x{n}\n" for n in range(300)), {}, "not-smaller"),
        (RUN, {"ccr_enabled": False}, "lossy-without-ccr"),
        (RUN, {"ccr_min_tokens": 10**6}, "below-ccr-min-tokens"),
    ],
)
def test_each_gate_passes_through_with_its_reason(content, options, reason):
    result = compress_content(content, None, CompressOptions(**options))
    assert (result.text, result.applied, result.reason) == (content, False, reason)


def test_lossless_view_needs_no_store(home):
    result = compress_content(HITS, None, CompressOptions(ccr_enabled=False))
    assert (result.applied, result.lossy, result.footer) == (True, False, "")
    assert not list(home.rglob("ccr"))


@pytest.mark.parametrize("known", [{"command": "cat run.txt"}, {"argv": ["head", "run.txt"]}])
def test_library_leaves_exact_reads_alone(known):
    assert route(CompressInput(RUN, **known)).text == RUN


def test_fallback_cuts_only_command_output_and_keeps_failures():
    words, rng = PROSE.split()[:15], random.Random(0)
    lines = [" ".join(rng.sample(words, rng.randrange(5, 15))) for _ in range(3000)]
    lines[1500] = "the upload was denied"
    text = "\n".join(lines)
    assert hook(text, tool="mcp__notes__search").text == text
    result = hook(text, "./report")
    assert result.compressor == "generic"
    assert all(line in result.body for line in (lines[0], lines[1500], lines[-1]))


async def shorten_later(text):
    await asyncio.sleep(0)
    return "put off"


@pytest.mark.parametrize(
    ("callback", "enabled", "body"),
    [
        (lambda text: "put off", True, SUMMARY),
        (shorten_later, True, SUMMARY),
        (lambda text: "put off", False, PROSE),
        (None, True, PROSE),
        (lambda text: 1 / 0, True, PROSE),
        (lambda text: text * 2, True, PROSE),
        (lambda text: time.sleep(5) or "late", True, PROSE),
    ],
)
def test_ml_slot(callback, enabled, body, monkeypatch):
    monkeypatch.setattr(limits, "ML_DEADLINE_SECONDS", 1.0)
    tinyjuice.set_ml_callback(callback)
    try:
        assert compress_content(PROSE, None, CompressOptions(ml_text_enabled=enabled)).body == body
    finally:
        tinyjuice.set_ml_callback(None)


def test_generic_hook_answers_each_line_and_names_what_is_wrong():
    good = json.dumps({"output": RUN, "command": "pytest", "exit_code": None, "new_field": 1})
    bad = ['{"output": ', "[]", "{}", '{"output": 1}', '{"output": "", "exit_code": "1"}']
    done = cli("hook", "generic", "--lines", stdin="\r\n".join([f"\ufeff{good}", "", *bad]))
    first, *errors = map(json.loads, done.stdout.splitlines())
    assert set(first) == {"text", "applied", "lossy", "token", "kind", "compressor", "reason"}
    assert retrieve(first["token"]) == RUN
    causes = ["not valid JSON", "object", "no `output`", "`output` must", "`exit_code` must"]
    assert all(cause in reply["error"] for cause, reply in zip(causes, errors, strict=True))
    assert done.returncode == 0


def test_reduce_outlines_a_named_source_file(project):
    body = "".join(f"    total += step_{n}(total)\n" for n in range(200))
    (project / "app.py").write_text(f"def main(total):\n{body}")
    reply = json.loads(cli("reduce", "app.py", "--format", "json").stdout)
    assert (reply["compressor"], reply["body"].splitlines()[0]) == ("code", "def main(total):")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["absent.txt"], "cannot read absent.txt"), (["--classifier", "no/such"], "no rule has")],
)
def test_reduce_refuses_clearly(arguments, message):
    done = cli("reduce", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_the_manuals_example_runs(capsys):
    page = (Path(__file__).parents[2] / "docs/library.md").read_text()
    exec(page.partition("```python")[2].partition("```")[0], {})
    assert "300 passing tests" in capsys.readouterr().out
