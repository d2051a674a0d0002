"""Inputs that fuzzing found faults with, and a seeded taste of the same checks."""

import json
import random

import pytest

from tests.engine import fuzzing, mutations, samples
from tests.pinned_views import cases, checks
from tests.support import hook
from tinyjuice.base.text import from_bytes
from tinyjuice.engine import pipeline
from tinyjuice.view import labels
from tinyjuice.view.draft import Draft
from tinyjuice.view.render import render

_LIB = "/home/dev/tools/node_modules/typescript"
_FILES = (
    "5.d.ts lib.es2015.d.ts lib.es2016.d.t9.d.ts lib.es2020.d.ts lib.es2021.d.ts lib.es2022.d.ts"
    " lib.es2015.core.d.ts lib.es2015.collection.d.ts lib.es2015.generator.d.ts"
    " lib.es2015.iterable.d.ts lib.es2015.p/lib.esd.ts lib.es2020.promise.d.ts"
    " lib.es2020.sharedmemory.d.ts lib.es2020.string.d.ts lib.es2020.symbol.wellknown.d.ts"
    " lib.esd.ts"
)
FOUND = [("listing", "".join(f"{_LIB}/lib/{name}\n" for name in _FILES.split()) + _LIB)]
_HUNK = "@@ -1,7 +1,7 @@\n-a\n+b\n"
_BANNER = "=" * 20
_UNUSED = "a.c:{}:7: warning: unused variable 'spare' [-Wunused-variable]\n    1 |   int spare;\n"
FOUND += [
    ("diff", f"diff --git a/a b/a\nindex 1234 100644\n--- a/a\n+++ b/a\n{_HUNK}"),
    ("diff", f"diff --git a/a b/a\n--- a/other\n+++ b/a\n{_HUNK}"),
    (
        "browser",
        f'### Snapshot\n```yaml\n- main [ref=e1]:\n  - button "Add" [ref=e2]\n```\n{_HUNK}',
    ),
    ("diff", "diff --git a/a b/b\nrename from a\nrename to b\nrename from c\nrename to d\n"),
    (
        "terraform",
        f'{_HUNK}  # a.b will be updated in-place\n  ~ resource "a" "b" {{\n        id = "7"\n',
    ),
    (
        "log",
        f"___ test_a ___\nE   assert 180 == 190\n{_BANNER} short test summary info {_BANNER}\n"
        f"FAILED a.py::test_a - assert 180 == 190\n{_BANNER} 1 failed in 0.05s {_BANNER}\n",
    ),
    (
        "log",
        f"{_BANNER} FAILURES {_BANNER}\n___ test_a ___\nE   assert 180 == 190\n"
        f"{_BANNER} short test summary info {_BANNER}\nFAILED a.py::test_a - assert 18",
    ),
    ("kubernetes", "kind: A\n# Source: a.yaml\napiVersion: v1\n" + "spec: some words\n" * 50),
    ("git", f"commit {'a' * 40}\nAuthor: A\n\n    Fix\n{_HUNK} \n" * 3),
    ("git", f"commit {'a' * 40}\nAuthor: A\nDate: Sam Mai 5 17:20:00 2030\n\n    Fix\n" * 3),
    ("log", _HUNK + "".join(f"  {n}:29  warning  No magic: 0  no-magic\n" for n in range(9))),
]


@pytest.mark.parametrize(("target", "text"), FOUND, ids=range(len(FOUND)))
def test_found(target, text):
    fuzzing.check(target, text.encode())


def test_a_gap_over_reordered_lines_names_a_range_that_holds_them_all():
    draft = Draft("test", ["long " * 30] * 3, [(7, 9), (20, 20), (2, 3)])
    draft.hide(range(3), labels.OTHER)
    assert render(draft).gaps == [(2, 20)]


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_every_parser_takes_every_kind(target):
    rng = random.Random(target)
    for _, make in samples.KINDS.values():
        fuzzing.check(target, samples.damaged(rng, make(rng, 30)).encode("utf-8", "surrogatepass"))


@pytest.mark.parametrize("target", ["retrieval", "mcp"])
def test_requests_and_messages_hold_when_changed(target):
    rng = random.Random(target)
    for seed in rng.sample(list(fuzzing.seeds(target, 3000)), 12):
        fuzzing.check(target, seed)
        fuzzing.check(
            target, mutations.mutated(rng, seed.decode("latin-1")).encode(errors="replace")
        )


@pytest.mark.parametrize("name", cases.names()[::5])
def test_a_changed_output_goes_through_the_whole_pipeline(name):
    fuzzing.check_session(*fuzzing.mutated_session(name, name=name))


@pytest.mark.parametrize("change", [mutations.with_crlf, mutations.with_bom])
@pytest.mark.parametrize("name", cases.names()[::4])
def test_an_output_from_windows_keeps_its_facts(name, change):
    case = cases.load(name)
    call = case.call.replace(output=change(case.call.output))
    view = checks.plain(pipeline.process(call).text)
    assert [fact for fact in case.must_keep if fact not in view] == []


def test_a_compilers_flag_after_a_diff_is_no_mark_of_a_word_diff():
    warnings = "".join(map(_UNUSED.format, range(1, 90)))
    view = hook(_HUNK + warnings, "git diff | head; make").text
    assert view.count("unused variable") == 1


@pytest.mark.parametrize(
    ("name", "before", "run"),
    [
        ("terraform/apply-fails-capped", "Plan: ", "x"),
        ("tables/stat-blocks", "Inode", " "),
        ("browser/playwright-network", "8000", "0"),
    ],
)
def test_a_long_run_does_not_hold_a_hook_until_its_deadline(name, before, run):
    call = cases.load(name).call
    assert before in call.output
    hook(call.output.replace(before, f"{before}{run * 300_000}\t!", 1), call.command)


def test_commits_stay_as_they_are_in_a_search_for_spaces():
    header = "commit {}\nAuthor: Dev <dev@example.com>\nDate:   Fri May 24 08:00:00 2030 +0000\n"
    log = "".join(f"{header.format(f'{n:040}')}\n    Change {n}\n\n" for n in range(30))
    assert f"commit {7:040}" in hook(log, "git log; grep -rn ' $' src").text


def test_a_template_of_kubernetes_objects_gets_a_view():
    item = "- apiVersion: v1\n  kind: Service\n  metadata:\n    name: shop-{}\n"
    objects = "".join(map(item.format, range(900)))
    text = f"apiVersion: v1\nkind: Template\nmetadata:\n  name: shop\nobjects:\n{objects}"
    assert "kind: Template" in hook(text, "oc get template shop -o yaml", max_chars=8000).text


def test_json_in_latin_1_gets_a_view():
    rows = [{"id": n, "city": "K\xf6ln", "state": "open"} for n in range(200)]
    text = from_bytes(json.dumps(rows, ensure_ascii=False, indent=2).encode("latin-1"))
    assert "K\\udcf6ln" in hook(text, "./export").text
