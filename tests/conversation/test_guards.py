"""Calls that an aged conversation must not make."""

import pytest

import tinyjuice
from tests.conversation.support import blocks, conversation, edit, read, run, source, turns, write


def refusal(messages, step):
    return tinyjuice.refusal(messages, *step[:2])


@pytest.fixture
def aged():
    steps = write("new.py", source("new")), read("/shop/cart.py"), run("cat tax.py", source("tax"))
    return tinyjuice.age(conversation(*steps))


def test_no_call_may_put_a_stub_into_a_file(aged):
    stub = blocks(aged, "tool_use")[0]["input"]["aged_content"]
    for step in (
        write("other.py", stub),
        write("other.py", "[aged out: the rest of the file]"),
        edit("other.py", new=f"import os\n{stub}\n"),
        ("MultiEdit", {"file_path": "a.py", "edits": [{"old_string": "a", "new_string": stub}]}),
        ("apply_patch", {"input": f"*** Add File: a.py\n+{stub}"}),
        run(f"cat > a.py <<'END'\n{stub}\nEND"),
    ):
        assert "Write the real text" in refusal([], step)


def test_arguments_may_be_the_json_that_openai_gives(aged):
    assert tinyjuice.refusal(aged, "write_file", '{"path": "cart.py", "content": ""}')
    assert tinyjuice.refusal(aged, "write_file", '{"path": "cart') is None


def test_a_stub_may_be_retrieved_removed_and_spoken_of(aged):
    stub = blocks(aged, "tool_use")[0]["input"]["aged_content"]
    for step in (
        run("tinyjuice retrieve 123456789012345"),
        run("grep -rF '[aged out: ' ."),
        edit("other.py", old=stub),
        write("notes.md", "A stub starts with `[aged out: `."),
        ("Agent", {"prompt": f"Fetch {stub}"}),
    ):
        assert refusal(aged, step) is None


@pytest.mark.parametrize("path", ["/shop/cart.py", "cart.py", "/shop/tax.py", "new.py"])
def test_a_write_over_an_aged_file_is_refused_once(aged, path):
    blind = write(path, "pass\n")
    assert f"Read {path} first" in (said := refusal(aged, blind))
    assert refusal(aged + turns((*blind[:2], said, True), first=90), blind) is None


def test_only_a_whole_read_lifts_the_refusal(aged):
    blind = write("/shop/cart.py", "pass\n")
    for partial in (read("/shop/cart.py", limit=5), run("head cart.py"), edit("/shop/cart.py")):
        assert refusal(aged + turns(partial, first=90), blind)
    for whole in (read("/shop/cart.py"), run("cat cart.py")):
        assert refusal(aged + turns(whole, first=90), blind) is None


def test_edits_and_other_files_are_free(aged):
    assert refusal(aged, edit("/shop/cart.py")) is None
    assert refusal(aged, write("/shop/tests/cart.py", "pass\n")) is None
