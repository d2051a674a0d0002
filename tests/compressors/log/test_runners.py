"""What holds for every test runner: failures by cause, their names, and nobody's output moved."""

import pytest

from tests.pinned_views.cases import load
from tests.support import hook
from tinyjuice.compressors import log
from tinyjuice.view.finish import finish
from tinyjuice.view.job import Job

FAILED = {
    "bun/five-failures": 5,
    "cargo/test-all-pass": 0,
    "cargo/test-backtraces": 3,
    "cmake/ctest": 1,
    "dart/flutter-test": 3,
    "deno/five-failures": 5,
    "dotnet-test/three-failures": 3,
    "go/json": 6,
    "go/verbose-all-pass": 0,
    "gtest/five-failures": 5,
    "jest/many-failures": 45,
    "mocha/three-failures": 3,
    "nextest/five-failures": 5,
    "phpunit/five-failures": 5,
    "prefixes/turbo-vitest": 5,
    "pytest/all-pass-verbose": 0,
    "pytest/fixture-errors": 12,
    "rspec/five-failures": 5,
    "tap/node-spec-reporter": 3,
    "tap/node-three-failures": 3,
    "unittest/subtests": 7,
    "vitest/three-failures": 3,
}


def job_of(lines, command="pytest"):
    return Job.of("\n".join(lines) + "\n", command=command)


def recorded(name):
    call = load(name).call
    return call.output.splitlines(), call.command


def pytest_run(messages, source="    def test():"):
    lines = ["=== FAILURES ==="]
    for n, message in enumerate(messages):
        lines += [f"___ test_{n} ___", "", source.format(n), ">       check(the_ledger)"]
        lines += [*(f"E       {line}" for line in message), "", "tests/test_a.py:9: OSError"]
    lines.append("=== short test summary info ===")
    lines += [f"FAILED tests/test_a.py::test_{n}" for n in range(len(messages))]
    return [*lines, f"=== {len(messages)} failed in 1.0s ==="]


@pytest.mark.parametrize(("name", "count"), FAILED.items())
def test_a_whole_report_gives_its_failed_tests(name, count):
    assert len(log.compress(job_of(*recorded(name))).failed_tests) == count


@pytest.mark.parametrize("name", FAILED)
def test_a_report_cut_anywhere_passes_the_audit_and_gives_all_failed_tests_or_none(name):
    lines, command = recorded(name)
    for at in range(1, len(lines), len(lines) // 6 + 1):
        for part, pipe in ((lines[:at], "head"), (lines[at:], "tail")):
            job = job_of(part, f"{command} | {pipe}")
            if draft := log.compress(job):
                assert finish(draft, job)
                is_one_of_two_runs = name.startswith(("prefixes/", "cargo/"))
                if draft.failed_tests is not None and not is_one_of_two_runs:
                    assert len(draft.failed_tests) == FAILED[name]


def test_each_test_is_named_once_and_its_cause_said_once():
    body = hook("\n".join(pytest_run([["OSError: no database"]] * 30)), "pytest").body
    assert body.count("no database") == 1
    assert [body.count(f"test_{n}\n") for n in range(30)] == [1] * 30


def test_what_differs_between_failures_stands_under_its_own_test():
    messages = [["assert 3 == 4", f" +  where 3 = len(parts_{n})"] for n in range(20)]
    body = hook("\n".join(pytest_run(messages)), "pytest").body
    assert all(f"test_{n}\nE        +  where 3 = len(parts_{n})\n" in body for n in range(20))


def test_source_that_is_shown_after_all_says_whose_it_is():
    job = job_of(pytest_run([["OSError: no database"]] * 5, "    def test_{}():"))
    body = finish(log.compress(job), job, lossless=True).body
    assert "[from the failure of test_3:]\n    def test_3():" in body


def test_failures_keep_their_order_where_order_was_asked_for():
    messages = [[f"OSError: the database is {'down' if n % 2 else 'full'}"] for n in range(8)]
    job = job_of(pytest_run(messages), "pytest; ls -t")
    body = finish(log.compress(job), job).body
    assert sorted(range(8), key=lambda n: body.index(f"_ test_{n} _")) == list(range(8))


def test_a_long_diff_survives_to_the_character():
    diff = [line for n in range(40) for line in (f"- row {n} ", "?       -", f"+ row {n}")]
    job = job_of(pytest_run([["AssertionError", *diff]] * 4))
    body = finish(log.compress(job), job).body
    assert body.count("\n".join(f"E       {line}" for line in diff)) == 4


def test_a_rare_cause_among_thousands_is_shown():
    messages = [["OSError: no database"]] * 1200
    messages[1100] = ["OSError: no licence"]
    assert "no licence" in hook("\n".join(pytest_run(messages)), "pytest").body


def test_a_remark_after_a_verdict_makes_the_row_no_pass():
    lines = [f"tests/test_a.py::test_{n} PASSED" for n in range(30)]
    lines[7] += " (disk full)"
    draft = log.compress(job_of(lines))
    assert set(draft.hidden) == set(range(30)) - {7}


def test_output_of_parallel_go_tests_stays_under_its_own_test():
    lines = [f"=== RUN   Test{name}" for name in "AB"]
    for turn in range(2):
        for name in "AB":
            lines += [f"=== NAME  Test{name}", f"    a_test.go:7: said by {name}, turn {turn}"]
    lines += ["--- PASS: TestA (0.00s)", "--- FAIL: TestB (0.00s)", "FAIL", "FAIL\tshop\t0.1s"]
    job, speaker, said = job_of(lines, "go test -v"), "", 0
    for line in finish(log.compress(job), job).body.splitlines():
        if "Test" in line:
            speaker = line.partition("Test")[2][0]
        elif "said by" in line:
            said += 1
            assert f"said by {speaker}" in line
    assert said == 4


def test_a_closing_space_in_a_diff_survives_a_prefix():
    lines = pytest_run([["AssertionError", "- c ", "?  -", "+ c"]])
    job = job_of([f"api-1  | {line}" for line in lines], "docker compose up")
    body = finish(log.compress(job), job).body
    assert "E       - c \n" in body
    assert body.count("api-1") == 1


def test_go_events_are_unwrapped_even_if_their_text_is_of_no_known_format():
    event = '{{"Action":"output","Test":"BenchmarkSum","Output":"took {} ns\\n"}}'
    job = job_of([event.format(n) for n in (5, 7)], "go test -json")
    assert finish(log.compress(job), job).body.splitlines()[1:] == ["took 5 ns", "took 7 ns"]


def pytest_without_summary(*failed):
    lines = [f"tests/test_a.py::test_{n} PASSED" for n in range(200)]
    lines += [f"{test} FAILED" for test in failed] + ["=== FAILURES ==="]
    for n, test in enumerate(failed):
        lines += [f"___ {test.partition('::')[2]} ___", f"E   assert {n} == 9", ""]
    lines.append(f"=== {len(failed)} failed, 200 passed in 1.20s ===")
    return hook("\n".join(lines), "pytest -v -rN").text


def test_without_a_summary_a_failure_takes_its_id_from_its_row():
    view = pytest_without_summary("a.py::test_x", "b.py::test_y")
    assert "a.py::test_x FAILED\nE   assert 0 == 9\nb.py::test_y FAILED\nE   assert 1" in view
    assert view.count("test_x") == 1


def test_rows_of_namesakes_stay_apart_from_their_failures():
    view = pytest_without_summary("a.py::test_x", "b.py::test_x")
    assert "a.py::test_x FAILED\nb.py::test_x FAILED\n== FAILURES ==" in view
