import json
import uuid

import pytest

from tests.adapters.support import LOG, claude_code, original_of, recorded, reply
from tests.hosts.logs import FAILURE, NOTES, pytest_log
from tests.support import cli
from tinyjuice.storage import ledger

HITS = "\n".join(f"src/billing/invoices/tax.py:{n}:    rate = {n * 7}" for n in range(1, 60))


def updated(payload, *flags):
    answer = reply("claude-code", payload, *flags)
    return answer and answer["hookSpecificOutput"]["updatedToolOutput"]


def test_bash_keeps_its_shape():
    payload = claude_code()
    response = updated(payload)
    assert response | {"stdout": LOG} == payload["tool_response"]
    assert FAILURE in response["stdout"]
    assert original_of(response["stdout"]) == LOG


@pytest.mark.parametrize("odd", ["보고서🙂", "half \ud83d", "a\r\nb"])
def test_odd_text_comes_back_exactly(odd):
    output = LOG.replace("test_case_7 ", f"test_{odd} ")
    assert original_of(updated(claude_code(output))["stdout"]) == output


def test_saved_output_is_read_whole_and_counted_against_its_preview(home):
    whole = pytest_log(5000)
    (home / "saved.txt").write_text(whole)
    payload = claude_code(whole[:30_000], name="bash_persisted")
    payload["tool_response"]["persistedOutputPath"] = str(home / "saved.txt")
    response = updated(payload)
    assert "persistedOutputPath" not in response
    assert original_of(response["stdout"]) == whole
    (entry,) = ledger.read()
    assert entry.original_bytes == len(whole)
    assert entry.before < 1000


def test_grep_and_glob_keep_their_shapes():
    grep, glob = recorded("claude-code/grep_content"), recorded("claude-code/glob_many")
    grep["tool_response"]["content"] = HITS
    assert original_of(updated(grep)["content"]) == HITS
    names = [f"src/billing/invoices/m{n}.py" for n in range(90)]
    glob["tool_response"]["filenames"] = names
    assert original_of(updated(glob)["filenames"][-1]) == "\n".join(names)


def test_an_image_beside_text_is_left_as_it_is():
    image = {"type": "image", "source": {"data": "A" * 4000}}
    blocks = [image, {"type": "text", "text": LOG}]
    first, second = updated(recorded("claude-code/mcp_text", tool_response=blocks))
    assert first == image
    assert original_of(second["text"]) == LOG


def test_a_notice_cannot_name_a_file_outside_the_hosts_folder(project):
    (project / "private.log").write_text(LOG)
    notice = "Error: result exceeds maximum allowed tokens. Output has been saved to "
    response = f"{notice}{project / 'private.log'}.\n"
    assert updated(recorded("claude-code/mcp_over_token_limit", tool_response=response)) is None


def test_reads_and_failures_get_no_reply():
    read = recorded("claude-code/read")
    read["tool_response"]["file"]["content"] = LOG
    assert updated(read, "--repeats") is None
    assert updated(recorded("claude-code/bash_failure", error=LOG)) is None


def _is_referred_back(**fields):
    fields.setdefault("tool_use_id", f"toolu_{uuid.uuid4().hex}")
    return updated(claude_code(NOTES, "./plan", **fields), "--repeats") is not None


def test_a_sub_agent_and_another_session_start_afresh():
    assert not _is_referred_back()
    assert not _is_referred_back(name="bash_in_subagent")
    assert not _is_referred_back(session_id="another")
    assert _is_referred_back()


@pytest.mark.parametrize("event", ["pre_compact", "session_start_compact"])
def test_a_reset_forgets(event):
    assert not _is_referred_back(session_id="s")
    payload = recorded(f"claude-code/{event}", session_id="s")
    assert cli("hook", "claude-code", stdin=json.dumps(payload)).stdout == ""
    assert not _is_referred_back(session_id="s")
    assert _is_referred_back(session_id="s")
