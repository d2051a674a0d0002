"""Findings are grouped without loss, and only whole lines of a known format are hidden as steps."""

import pytest

from tinyjuice.compressors import log
from tinyjuice.view.finish import finish
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason

NAMES = ["account", "basket", "cart", "coupon", "invoice", "order", "parcel", "refund"]
REMARKS = (" SKIPPED (disk full)", " ignoré", " - übersprungen", " 失敗")
# A line that tells the tool, and a step of that tool.
STEPS = [
    ("Reading package lists...", "Setting up libcart (1.2-3) ..."),
    ("", "Get:1 http://registry.example/debian bookworm/main amd64 jq amd64 1.6 [64.9 kB]"),
    ("", "  Downloading cart-1.0-py3-none-any.whl (35 kB)"),
    ("Successfully installed shop", "Requirement already satisfied: a in ./v (from shop) (1.2)"),
    ("", "npm http fetch GET 200 https://registry.example/cart 15ms (cache miss)"),
    ("", "go: downloading example.com/cart v1.2.0"),
    ("", "   Compiling cart v0.1.0 (/home/dev/cart)"),
    ("", "[ 10%] Building C object CMakeFiles/shop.dir/cart.c.o"),
    ("", "gcc -O2 -c -o cart.o cart.c"),
    ("", "#7 3.21 gcc -O2 -c cart.c -o cart"),
    ("", "make[1]: Entering directory '/home/dev/shop'"),
    ("", "checking for stdio.h... yes"),
    ("running build", "copying shop/cart.py -> build/lib/shop"),
    ("", "0123456789ab: Pull complete"),
    ("", "> Task :compileJava UP-TO-DATE"),
    ("[INFO] Scanning for projects...", "[INFO] Copying 3 resources"),
    ("Build succeeded.", '  Copying file from "obj/a.dll" to "bin/a.dll".'),
    ("", "CpResource a.png b.png (in target 'Shop' from project 'Shop')"),
    ("", "reading sources... [ 50%] cart"),
    ("", "[lint] Finished in 1.2s"),
    ("", " 40%|████      | 4/10 [00:01<00:02,  3.10it/s]"),
]


def job_of(lines, command="./build.sh", **fields):
    return Job.of("\n".join(lines), command=command).replace(**fields)


def view(lines, **fields):
    job = job_of(lines, **fields)
    return finish(log.compress(job), job).body


def unused(path, line, name="spare"):
    return [
        f"{path}:{line}:7: warning: unused variable ‘{name}’ [-Wunused-variable]",
        f" {line:4} |   int {name};",
        "      |       ^~~~~",
    ]


@pytest.mark.parametrize(("mark", "step"), STEPS)
@pytest.mark.parametrize("remark", REMARKS)
def test_a_step_with_a_remark_is_no_step(mark, step, remark):
    draft = log.compress(job_of([mark, step, step, step + remark, step, step], exit_code=0))
    assert draft.hidden[1].reason is HideReason.ROUTINE
    assert 3 not in draft.hidden


def test_a_run_that_did_not_finish_shows_how_far_it_came():
    lines = [f"   Compiling {name} v0.1.0" for name in NAMES]
    assert "Compiling refund" in view(lines, exit_code=None)
    assert "Compiling refund" not in view(lines, exit_code=0)


def test_a_task_that_printed_something_keeps_its_title():
    idle = [f"> Task :{name}:classes UP-TO-DATE" for name in NAMES]
    body = view([*idle, "> Task :web:report", "3 rows", *idle, "BUILD SUCCESSFUL in 1s"])
    assert "> Task :web:report\n3 rows" in body
    assert "UP-TO-DATE" not in body


def test_every_place_is_listed():
    lines = [f"src/a.py:{at}: error: Missing return statement  [return]" for at in range(1, 251)]
    numbers = view(lines).replace(",", " ").replace(":", " ").split()
    assert set(map(str, range(1, 251))) <= set(numbers)


def test_findings_do_not_move_under_another_heading():
    run = [line for name in NAMES for line in unused(f"src/{name}.c", 3)]
    before, after = view(["avant", *run, "après", *run[:9]]).split("après")
    assert "refund.c" in before
    assert "cart.c" in after
    assert "refund.c" not in after


def test_warnings_that_differ_in_a_name_keep_each_name():
    body = view([line for at, name in enumerate(NAMES, 1) for line in unused("a.c", at, name)])
    assert body.count("unused variable") == 1
    assert "8:7 ‘refund’" in body


def test_errors_that_differ_in_a_name_are_each_spelled_out():
    body = view([f"a.c:{at}:1: error: ‘{name}’ undeclared" for at, name in enumerate(NAMES, 1)])
    assert all(f"‘{name}’ undeclared" in body for name in NAMES)


@pytest.mark.parametrize(("warning", "error"), [("attention", "erreur"), ("警告", "エラー")])
def test_an_error_in_any_language_outlasts_the_warnings(warning, error):
    words = [f"{one}_{other}" for one in NAMES for other in NAMES]
    lines = [f"src/{word}.c:1:5: {warning}: {word} {word} [-Wextra]" for word in words] * 2
    lines.insert(70, f"src/pay.c:77:9: {error}: total")
    body = view(lines, exit_code=1, max_chars=700)
    assert f"src/pay.c:77:9: {error}: total" in body


def test_what_required_a_template_stays_above_its_error():
    lines = []
    for at, name in enumerate(NAMES[:3], 6):
        lines += [f"t.cpp:{at}:21:   required from here", f"t.cpp:1:7: error: no match for {name}"]
    assert view(lines).split("\n") == lines


def test_a_long_folder_is_named_once():
    folder = "/home/dev/projects/shop/services/billing"
    body = view([f"{folder}/{name}.py:1: error: No module {name}" for name in NAMES])
    assert body.startswith(f"[dir] = {folder}\n[dir]/account.py:1: error")
    assert body.count(folder) == 1


def test_lines_that_were_sorted_keep_their_order():
    lines = [f"a.py:{at}: error: {name}" for at, name in enumerate(NAMES * 2, 1)]
    assert view(lines, command="mypy . | sort").split("\n") == lines


def test_a_few_errors_of_a_ci_job_stay_as_they_were_spelled():
    errors = [f"src/{name}.go:3:2: undefined: total" for name in NAMES]
    body = view(["##[group]Run go build", "##[endgroup]", *errors, "##[error]Exit code 1."])
    assert all(error in body for error in errors)


def test_a_second_dotnet_build_is_not_taken_for_the_recap_of_the_first():
    found = [f"{name}.cs(4,3): warning CS8603: Null return. [/a/Shop.csproj]" for name in NAMES]
    run = [*found, "Build succeeded.", *found, "Time Elapsed 00:00:01.00"]
    assert view(run * 2).count("refund.cs") == 2


def test_past_the_budget_gradle_keeps_what_the_project_declares():
    lines = ["compileClasspath"]
    for name in NAMES:
        lines += [f"+--- com.example:{name}:1.0"]
        lines += [f"|    +--- org.other:{name}-{part}:2.0" for part in range(24)]
    body = view(lines, budget=500)
    assert all(f"com.example:{name}:1.0" in body for name in NAMES)
    assert "indirect dependencies" in body


@pytest.mark.parametrize("layout", ["{0}.c:1:5: {1}: {0} [-Wall]", "  1:5  {1}  {0}  no-var"])
def test_an_error_after_thousands_of_warnings_is_shown(layout):
    warnings = [layout.format(f"file{at}", "warning") for at in range(3_200)]
    body = view([*warnings, layout.format("pay", "error"), *warnings[:500]], exit_code=1)
    assert "pay" in body
    assert "lines of warnings" in body
