"""What a caller can ask of the router: caps, footers, and readers that cannot retrieve."""

import inspect
import os
import pydoc
import re

import pytest

import tinyjuice
from tests.hosts.logs import FAILURE, pytest_log
from tinyjuice import CompressInput, CompressOptions, retrieve, route
from tinyjuice.base.call import ToolCall
from tinyjuice.engine import pipeline
from tinyjuice.storage import store

LOG = pytest_log()
CALL = ToolCall("test", LOG, command="pytest -v", exit_code=1)
PADDED = "".join(f"\x1b[32mstep {n} is done\x1b[0m{' ' * 40}\n" for n in range(200))


@pytest.mark.parametrize("ccr", [True, False])
@pytest.mark.parametrize("cap", [1, 50, 120, 300, 1000])
@pytest.mark.parametrize("text", [LOG, PADDED], ids=["log", "padded"])
def test_no_view_is_longer_than_max_inline_chars(text, cap, ccr):
    options = CompressOptions(max_inline_chars=cap, ccr_enabled=ccr)
    result = route(CompressInput(text, command="pytest -v"), options)
    assert len(result.text) <= cap if result.applied else result.text == text


def test_a_footer_can_name_a_tool():
    result = pipeline.process(CALL.with_reader(retrieval_tool="get_original", max_chars=900))
    assert result.footer.endswith(f'call the tool get_original with token "{result.ccr_token}"')
    assert len(result.text) <= 900
    assert retrieve(result.ccr_token) == LOG


def test_a_reader_that_cannot_retrieve_gets_no_gap_and_no_footer():
    result = pipeline.process(CALL.with_reader(can_retrieve=False))
    assert (result.lossy, result.footer, result.gaps) == (False, "", ())
    assert FAILURE in result.text
    folded = pipeline.process(
        ToolCall("test", PADDED, command="./steps").with_reader(can_retrieve=False)
    )
    assert (folded.applied, folded.lossy, folded.footer) == (True, False, "")
    assert not os.path.exists(store.folder())


def test_reasons_are_plain_strings():
    assert type(route(CompressInput("short")).reason) is str
    assert type(route(CompressInput(LOG)).reason) is str
    assert type(route(CompressInput(LOG, command="cat notes.py")).reason) is str


def test_public_types_show_their_fields():
    parameters = inspect.signature(CompressOptions).parameters
    assert parameters["min_bytes_to_compress"].default == 2048
    assert parameters["min_bytes_to_compress"].annotation is int
    assert str(inspect.signature(CompressInput)).startswith("(content: str, hint: ")
    manual = pydoc.plain(pydoc.render_doc(tinyjuice))
    # Newer Pythons put each parameter of a long signature on a line of its own.
    assert re.search(r"CompressInput\([\s|]*content: str", manual)
    assert "route(input: " in manual
