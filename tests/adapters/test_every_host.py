"""What each hook does with sound and unsound payloads. tests/hosts has the real programs."""

import json
import re
from pathlib import Path

import pytest

from tests.adapters import support
from tests.adapters.support import LOG, PAYLOADS, original_of, reply
from tests.hosts.logs import FAILURE
from tests.reports.test_replay import PROSE
from tests.support import cli
from tinyjuice.adapters import hook
from tinyjuice.adapters.codex import hook as codex
from tinyjuice.adapters.command import Flags
from tinyjuice.storage import ledger

each_host = pytest.mark.parametrize("host", PAYLOADS)


@each_host
def test_unknown_fields_and_flags_change_nothing(host):
    assert reply(host, PAYLOADS[host]() | {"added_later": [1]}, "--added-later") is not None


@each_host
@pytest.mark.parametrize(
    "command",
    [
        "cat report.py",
        "tinyjuice retrieve 123456789012345",
        "cd api && /opt/bin/tinyjuice retrieve 123456789012345 | head -300",
        "tinyjuice wrap --raw -- make",
    ],
)
def test_reads_and_retrievals_get_no_reply(host, command):
    assert reply(host, PAYLOADS[host](command=command)) is None


@each_host
def test_empty_and_cut_off_payloads_are_quiet_and_recorded(host):
    whole = json.dumps(PAYLOADS[host]()).encode()
    for payload in (b"", b"null", b"[]", b"\xff\xfe", whole[:-40], b"[" * 100_000):
        done = cli("hook", host, stdin=payload)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert any(host in fault for fault in ledger.recent_faults())


def _with_one_wrong_value(value):
    yield from (None, 7, "text", ["text"], {"text": 1})
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: wrong} for wrong in _with_one_wrong_value(inner))


@each_host
def test_a_wrongly_typed_field_gives_no_reply_or_a_recoverable_one(host, capfd):
    for payload in _with_one_wrong_value(PAYLOADS[host]()):
        hook.run(host, json.dumps(payload).encode(), [])
        answer, errors = capfd.readouterr()
        assert errors == ""
        if "tailToolCallRequest" in answer:
            request = json.loads(answer)["hookSpecificOutput"]["tailToolCallRequest"]
            answer = Path(request["args"]["file_path"]).read_text()
        assert not answer or original_of(re.sub(r'[\\"]', " ", answer)) == LOG


def test_codex_gets_its_exit_code_back():
    view = reply("codex", support.codex())["reason"]
    assert view.startswith("Process exited with code 3\n")
    assert FAILURE in view
    assert original_of(view) == LOG


def test_codex_script_calls_pass_through():
    assert reply("codex", support.codex(name="post_bash_code_mode_ok")) is None


def test_gemini_keeps_its_wrapper_and_exit_code():
    view = support.gemini_view(reply("gemini", support.gemini()))
    inside, _, outside = view.partition("</untrusted_context>")
    assert inside.startswith("<untrusted_context>\nOutput: ")
    assert FAILURE in inside
    assert "Exit Code: 3" in inside
    assert original_of(outside) == LOG


def test_copilot_keeps_its_exit_code():
    view = reply("copilot", support.copilot())["modifiedResult"]["textResultForLlm"]
    assert view.endswith("\n<shellId: 1 completed with exit code 3>")
    assert original_of(view) == LOG


def test_copilot_reads_no_file_that_a_tool_merely_names(project):
    (project / "private.log").write_text(LOG)
    notice = f"Output too large to read at once (90 KB). Saved to: {project / 'private.log'}"
    assert reply("copilot", support.copilot(notice)) is None


def test_codex_forgets_at_a_compaction_even_once_that_has_left_the_transcripts_tail():
    payload = support.codex(PROSE, "./story")
    transcript = Path(payload["transcript_path"])

    def is_referred_to(call_id, *before):
        item = {"payload": {"item": {"id": call_id, "exit_code": 0}}}
        with transcript.open("a") as file:
            file.writelines(f"{json.dumps(record)}\n" for record in (*before, item))
        return codex.answer(payload | {"tool_use_id": call_id}, Flags()) is not None

    assert [is_referred_to("first"), is_referred_to("second")] == [False, True]
    assert not is_referred_to("third", {"type": "compacted"}, {"image": "x" * codex.TAIL_BYTES})


@pytest.mark.parametrize("host", ["copilot", "gemini"])
def test_the_cap_is_the_limit_that_the_user_set(host, home, monkeypatch):
    def length_under(limit):
        monkeypatch.setenv("COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES", str(limit))
        settings = {"tools": {"truncateToolOutputThreshold": limit}}
        payload = PAYLOADS[host](support.varied_errors(), "./check")
        (home / ".gemini").mkdir(exist_ok=True)
        (home / ".gemini/settings.json").write_text(json.dumps(settings))
        answer = reply(host, payload)
        is_file = host == "gemini"
        return len(
            support.gemini_view(answer) if is_file else answer["modifiedResult"]["textResultForLlm"]
        )

    assert length_under(3000) <= 3000 < length_under(12_000) <= 12_000
