"""What Pi, Cline, OpenClaw, Vibe and Hermes send in cases that tests/hosts does not play."""

import json
from importlib import import_module

import pytest

from tests.adapters import support
from tests.adapters.support import LOG, original_of, recorded
from tests.hosts.logs import FAILURE, pytest_log
from tinyjuice.adapters import payloads
from tinyjuice.adapters.command import Flags
from tinyjuice.base import hosts


def answer(host, payload):
    return import_module(hosts.hook_module(host)).answer(payload, Flags())


def test_pi_reads_no_saved_output_past_another_extensions_edit(project):
    (saved := project / "saved.log").write_bytes(f"token=hunter2\n{LOG}".encode())
    shown = f"token=REDACTED\n{LOG}"
    text = answer("pi", support.pi(shown, saved=str(saved)))["content"][0]["text"]
    assert original_of(text) == shown


@pytest.mark.parametrize(("start", "has_view"), [("token=hunter2", True), ("token=***", False)])
def test_nor_a_saved_mcp_result(start, has_view, project):
    (saved := project / "saved.txt").write_bytes(f"token=hunter2\n{LOG}".encode())
    shown = f"Warning\n\n{start}\n{LOG[:99]}…9 chars truncated…{LOG[-99:]}\n\n[Full output]"
    content = [{"type": "text", "text": shown}]
    payload = support.pi(tool="mcp__demo__report", input={}, saved=str(saved), content=content)
    assert bool(answer("pi", payload)) is has_view


def test_pi_keeps_the_notice_that_a_search_was_stopped():
    hits = "\n".join(f"src/shop/orders/m{n // 20}.py:{n}: total = price({n})" for n in range(100))
    notice = "\n\n[100 matches limit reached. Use limit=200 for more, or refine pattern]"
    content = [{"type": "text", "text": hits + notice}]
    payload = support.pi(tool="grep", input={"pattern": "price"}, isError=False, content=content)
    text = answer("pi", payload)["content"][0]["text"]
    assert text.endswith(notice) and original_of(text) == hits


def test_cline_treats_each_command_by_itself():
    payload = support.cline()
    payload["output"] += support.cline(command="cat report.py")["output"]
    run, read = answer("cline", payload)["output"]
    assert original_of(run["result"]) == LOG
    assert read == payload["output"][1]


def test_openclaw_says_when_the_end_of_an_output_is_lost():
    text = answer("openclaw", support.openclaw(text=pytest_log(3000)[:100_000]))["text"]
    assert text.endswith("Its end and the exit code are lost.]")


def test_openclaw_leaves_an_mcp_result_that_is_already_cut():
    text = recorded("openclaw/mcp_error")["event"]["result"]["content"][0]["text"]
    whole = text.replace('"it broke"', json.dumps(LOG))
    cut = whole[:8000] + "\n[truncated]" + whole[whole.index("\n<<<END") :]
    payload = support.openclaw(tool="tool_call", command=None)
    assert original_of(answer("openclaw", payload | {"text": whole})["text"]) == LOG
    assert answer("openclaw", payload | {"text": cut}) is None


def test_a_hosts_notice_of_a_cut_is_put_back_only_if_the_view_hides_it():
    output, notice = "a\n[... 9 omitted]\nb", "[... 9 omitted]"
    assert payloads.with_notice_of_cut("view", output, "[... ") == f"{notice}\nview"
    assert payloads.with_notice_of_cut(output, output, "[... ") == output
    assert payloads.with_notice_of_cut("view", "a\nb", "[... ") == "view"


def test_vibe_keeps_the_stream_that_has_no_view():
    text = answer("vibe", support.vibe())["reason"]
    assert text.startswith("returncode: 3\n") and text.endswith("\nstderr:\noops\n")


@pytest.mark.parametrize(
    "payload", [support.openclaw(canRetrieve=False), support.hermes(backend="docker")]
)
def test_no_gap_where_the_footers_command_is_out_of_reach(payload):
    text = json.dumps(answer(payload["host"], payload) or payload)
    assert "[compact view]" not in text
    assert all(name in text for name in (FAILURE, "test_case_57", "test_case_199"))


def test_cline_is_given_a_view_that_fits_the_users_limit(monkeypatch):
    errors = "".join(f"src/m{n}.c:{n}: error: no member {n * 7919:x}\n" for n in range(900))

    def size():
        return len(answer("cline", support.cline(errors, "make"))["output"][0]["result"])

    usual = size()
    monkeypatch.setenv("CLINE_MESSAGE_BUILDER_MAX_TOOL_RESULT_CHARS", str(usual // 2))
    assert size() <= usual // 2
