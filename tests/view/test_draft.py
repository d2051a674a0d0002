"""A stretch of a compound command's output gets the view that it would get alone."""

import re

import pytest

from tests.pinned_views import cases
from tests.support import hook
from tinyjuice.compressors import log
from tinyjuice.view import finish, render
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

DIFF = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-rate = 1\n+rate = 2\n"
FAILED_RUNS = [case.name for case in cases.all_cases() if case.call.exit_code]


def without_numbers(view):
    return re.sub(r"--lines \d+:\d+|retrieve \d+", "", view)


def test_a_failed_run_after_a_diff_has_no_stray_lines():
    call = cases.load("audit/assertion-diff-as-banner").call
    alone = hook(call.output, call.command, exit_code=1).text
    after = hook(DIFF + call.output, f"git diff; {call.command}", exit_code=1).text
    assert without_numbers(alone) in without_numbers(after)


@pytest.mark.parametrize("name", FAILED_RUNS[::4])
def test_a_splice_keeps_every_claim(name):
    call = cases.load(name).call
    job = Job.of(call.output, command=call.command)
    part = log.compress(job)
    if part is None or part.origins is not None:
        part = Draft("generic", job.lines)
    finish.fit(part, job)
    whole = Draft("mixed", ["before", *job.lines])
    whole.splice(part, 1)
    spliced = without_numbers(render.render(whole).body).replace("before\n", "", 1)
    assert spliced == without_numbers(render.render(part).body)
