"""What ages and what stays whole."""

import pytest

import tinyjuice
from tests.conversation.support import (
    aged_results,
    blocks,
    conversation,
    edit,
    is_stub,
    log,
    original_of,
    read,
    results,
    run,
    source,
    turns,
    write,
)

IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
REFUSED = "The user doesn't want to proceed with this tool use. The user said:\n" + log("no")


def test_old_results_go_and_the_last_turns_stay():
    steps = [run(f"make part{n}", log(f"part{n}")) for n in range(5)]
    aged = aged_results(*steps[:3], then=steps[3:])
    assert [original_of(stub) for stub in aged[:3]] == [step[2] for step in steps[:3]]
    assert aged[3:] == [step[2] for step in steps[3:]]


def test_parallel_calls_are_one_turn_and_keep_their_places():
    batch = [run("make a"), run("make b", log("b"), is_error=True), read("c.py")]
    before = conversation(batch, then=[batch, batch[:2]])
    after = tinyjuice.age(before)
    assert list(map(is_stub, results(after))) == [True] * 3 + [False] * 5
    assert blocks(after, "tool_use") == blocks(before, "tool_use")
    for old, new in zip(blocks(before, "tool_result"), blocks(after, "tool_result"), strict=True):
        assert old | {"content": ""} == new | {"content": ""}


@pytest.mark.parametrize(
    "step",
    [
        ("Skill", {"skill": "deploy"}, log("deploy")),
        ("ExitPlanMode", {"plan": log("plan")}, log("approved")),
        ("TodoWrite", {"todos": [{"content": log("todo")}]}, log("todos")),
        ("AskUserQuestion", {}, log("answer")),
        ("mcp__desk__ask_human", {}, log("answer")),
        ("Bash", {"command": "make clean"}, REFUSED, True),
        ("screenshot", {}, [{"type": "text", "text": log("page")}, IMAGE]),
        read("/home/dev/.claude/skills/deploy/steps.md", source("steps")),
        read("C:\\Users\\dev\\.claude\\plans\\quiet-otter.md", source("plan")),
        read("AGENTS.md", source("rules")),
        read("docs/plans/checkout.md", log("plan")),
        ("mcp__linear__list_projects", {}, log("project", 22)),
        run("echo short", "short\n" * 20),
    ],
    ids=lambda step: f"{step[0]} {next(iter(step[1].values()), '')!s:.30}",
)
def test_guidance_images_and_short_results_stay(step):
    before = conversation(step, run("make"))
    after = tinyjuice.age(before)
    assert after[:3] == before[:3]
    assert is_stub(results(after)[1])


def test_a_very_long_planning_document_leaves_its_headings():
    plan = "".join(f"{n}\t## Phase {n}\n{log('detail', 200)}" for n in range(1, 5))
    (stub, *_) = aged_results(read("docs/plans/checkout.md", plan))
    assert "\n".join(f"{n}\t## Phase {n}" for n in range(1, 5)) in stub


@pytest.mark.parametrize("spelling", ["/shop/src/cart.py", "src/cart.py", "./src/cart.py"])
def test_a_file_in_use_keeps_its_last_whole_read_and_what_followed(spelling):
    path, change = "/shop/src/cart.py", source("change", 2)
    steps = read(path, source("first")), read(path), edit(path, new=change), read("/shop/cart.py")
    after = tinyjuice.age(conversation(*steps, then=[edit(spelling), run("pwd", "/")]))
    assert list(map(is_stub, results(after)[:4])) == [True, False, False, True]
    assert blocks(after, "tool_use")[2]["input"]["new_string"] == change


def test_a_small_file_read_for_this_request_waits_for_its_edit():
    small, idle = read("small.py", source("small", 3)), [run("true", "ok")] * 4
    aged = aged_results(small, then=[read("b.py", small[2]), read("large.py"), *idle])
    assert list(map(is_stub, aged[:3])) == [True, False, True]


def test_many_small_files_do_not_all_wait():
    reads = [read(f"{n}.py", source(f"f{n}", 3)) for n in range(20)]
    aged = tinyjuice.age(conversation(then=reads))
    assert list(map(is_stub, results(aged))) == [True] * 14 + [False] * 6
    assert tinyjuice.age(aged) == aged


def test_what_the_model_wrote_ages_under_another_key():
    text = source("new")
    before = conversation(write("new.py", text))
    written = blocks(tinyjuice.age(before), "tool_use")[0]["input"]
    assert list(written) == ["file_path", "aged_content"]
    assert original_of(written["aged_content"]) == text
    assert tinyjuice.age(before, writes=False) == before


def test_names_that_an_edit_removed_are_not_listed():
    edits = [{"oldText": source("gone", 2), "newText": source("fresh", 2)}]
    before = conversation(("edit", {"path": "a.py", "edits": edits}, "Edited."))
    (aged,) = blocks(tinyjuice.age(before), "tool_use")[0]["input"]["edits"]
    assert "fresh_step_1" in aged["aged_newText"]
    assert "gone_step" not in aged["aged_oldText"]


def test_ageing_again_changes_no_stub():
    once = tinyjuice.age(conversation(read("a.py"), write("b.py", source("b")), run("make")))
    assert tinyjuice.age(once) == once
    later = tinyjuice.age(once + turns(read("c.py"), "And now?", *[run("ls", "a")] * 2, first=90))
    assert later[: len(once)] == once
    assert is_stub(results(later)[-3])


def test_a_result_whose_call_is_gone_stays_since_it_may_be_secret():
    before = conversation(read(".env", log("value")), run("make"))
    del before[1]
    assert list(map(is_stub, results(tinyjuice.age(before))[:2])) == [False, True]


def shown(command, output, **options):
    view = tinyjuice.compress_tool_result(output, "Bash", {"command": command}, **options)
    return run(command, view.text)


PROSE = "".join(
    f"{word} {word[::-1]} and then some more of {word}\n" for word in dir(str) + dir(int)
)


def test_a_reference_that_stays_keeps_its_target():
    first, again = (shown(f"./report {n}", PROSE, session="s", exit_code=0) for n in ("one", "two"))
    assert "same as earlier in `" in again[2]
    aged = aged_results(first, run("make"), then=[again, run("pwd", "/")])
    assert list(map(is_stub, aged[:3])) == [False, True, False]


def test_an_old_reference_goes_with_its_target_however_short_it_is():
    first, again = (shown("./report", PROSE, session="s", exit_code=0) for _ in range(2))
    assert [original_of(stub) for stub in aged_results(first, again)[:2]] == [PROSE, PROSE]


def test_a_reference_to_an_unknown_call_keeps_all_before_it():
    again = run("make", "[… 40 lines same as earlier in `renamed` --lines 2:41]")
    assert not is_stub(aged_results(run("make all"), then=[again, run("pwd", "/")])[0])


def test_a_hosts_note_that_a_file_is_unchanged_is_a_reference_too():
    note = read("a.py", "File unchanged since last read. Refer to the earlier Read result.")
    assert not is_stub(aged_results(read("a.py"), then=[note, run("pwd", "/")])[0])
    assert all(map(is_stub, aged_results(read("a.py"), note)[:2]))


@pytest.mark.parametrize("session", ["s", None])
def test_no_later_result_refers_to_what_was_aged(session):
    aged_results(shown("./report", PROSE, session="s", exit_code=0), session=session)
    assert "earlier" not in shown("./report", PROSE, session="s", exit_code=0)[2]
