"""A read or a listing beside a test run, and text that a tool server wrapped in JSON."""

import json
import random

import pytest

from tests.engine import samples
from tests.support import hook
from tinyjuice import retrieve
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.storage import ledger
from tinyjuice.view import audit

RUN, FACTS = samples.pytest_run(random.Random(1), 400)
# A file that looks like the report beside it, with spaces and endings that must stay.
SAVED = "".join(f"tests/test_old.py::test_{n} PASSED  \r\n" for n in range(40)) + "\n\n=========\n"


def test_a_listing_stays_and_the_run_after_it_is_compacted():
    listing = "conftest.py\ntest_a.py  \n\ndata:\none.json\n"
    result = hook(listing + RUN, "ls tests && pytest -v", exit_code=1)
    assert result.text.startswith(listing)
    assert len(result.text) < len(RUN) / 2
    assert all(fact in result.text for fact in FACTS)


def test_a_read_stays_even_where_it_looks_like_the_run(project):
    (project / "saved.txt").write_bytes(SAVED.encode())
    result = hook(SAVED + RUN, "cat saved.txt; pytest -v", cwd=str(project))
    assert result.text.startswith(SAVED)
    assert len(result.text) < len(SAVED) + len(RUN) / 2


def test_all_stays_if_the_read_cannot_be_checked_or_would_not_fit(project):
    call = (SAVED + RUN, "cat saved.txt; pytest -v")
    assert not hook(*call, cwd=str(project)).applied
    (project / "saved.txt").write_bytes(SAVED.encode())
    assert not hook(*call, cwd=str(project), max_chars=1200).applied


def test_output_in_no_known_format_stays_beside_a_listing():
    text = "a.py\n" + "".join(f"step {n} of the job went well\n" for n in range(3000))
    assert not hook(text, "ls && ./job").applied


@pytest.mark.parametrize("key", ["result", "content"])
def test_wrapped_text_is_treated_as_that_text(key):
    result = hook(json.dumps({key: RUN}), tool="mcp__ci__run")
    assert result.text == hook(RUN, tool="mcp__ci__run").text
    assert retrieve(result.ccr_token) == RUN


def test_a_wrapper_with_more_in_it_or_no_view_is_left_whole():
    with_more = hook(json.dumps({"result": RUN, "stale": True}), tool="mcp__ci__run")
    assert "stale" in with_more.text
    prose = json.dumps({"result": " ".join(f"word{n}" for n in range(900))})
    assert hook(prose, tool="mcp__ci__run").text == prose


def test_a_claim_that_fails_in_a_hook_is_counted_for_doctor(monkeypatch):
    monkeypatch.setattr(audit, "RAISES", False)
    monkeypatch.setattr(Sheet, "hide", lambda sheet, lines, label: [*map(sheet.drop, lines)])
    assert "::test_77 PASSED" in hook(RUN, "pytest -v").text
    assert "dropped" in ledger.recent_failed_claims()
