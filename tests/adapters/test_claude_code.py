import json
import os
import shlex
import subprocess
import uuid
from pathlib import Path

import pytest

from tests.adapters.support import LOG, claude_code, original_of, recorded, reply
from tests.hosts.logs import FAILURE, NOTES, pytest_log
from tests.support import TINYJUICE, cli
from tinyjuice.adapters.claude_code import footer
from tinyjuice.adapters.command import Flags
from tinyjuice.base.hosts import HOSTS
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
    (home / "saved.txt").write_bytes(whole.encode())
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


def test_no_reference_when_the_provider_is_asked_to_clear_old_results(monkeypatch):
    edits = [{"type": "clear_tool_uses_20250919"}]
    body = json.dumps({"context_management": {"edits": edits}})
    monkeypatch.setenv("CLAUDE_CODE_EXTRA_BODY", body)
    assert not _is_referred_back() and not _is_referred_back()
    monkeypatch.setenv("CLAUDE_CODE_EXTRA_BODY", '{"temperature": 0}')
    assert _is_referred_back()


@pytest.mark.parametrize(
    ("rule", "has_gaps"),
    [("Bash(tinyjuice:*)", False), ("Bash(* retrieve *)", False), ("Bash(tinyjuice rm:*)", True)],
)
def test_a_rule_that_denies_retrieval_makes_views_lossless(home, rule, has_gaps):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(json.dumps({"permissions": {"deny": [rule]}}))
    assert ("retrieve" in str(updated(claude_code()))) == has_gaps


@pytest.mark.unix("the trap for failed commands")
@pytest.mark.parametrize(
    ("command", "exit_code", "gets_view"),
    [("diff a b", 1, False), ("make | grep x", 1, False), ("diff a b", 2, True), ("make", 1, True)],
)
def test_the_trap_leaves_what_the_host_counts_as_a_success(home, command, exit_code, gets_view):
    (output := home / "s/tasks/b1.output").parent.mkdir(parents=True)
    output.write_text(LOG)
    flags = ["--session", "s", "--kept-chars", "30000", "--exit-code", str(exit_code)]
    with output.open("ab") as file:
        script = f"source snapshot && eval {shlex.quote(command)}".encode()
        subprocess.run([TINYJUICE, "hook", "claude-code-exit", *flags], input=script, stdout=file)
    assert (output.read_text() != LOG) == gets_view


@pytest.mark.parametrize("event", ["pre_compact", "session_start_compact"])
def test_a_reset_forgets(event):
    assert not _is_referred_back(session_id="s")
    payload = recorded(f"claude-code/{event}", session_id="s")
    assert cli("hook", "claude-code", stdin=json.dumps(payload)).stdout == ""
    assert not _is_referred_back(session_id="s")
    assert _is_referred_back(session_id="s")


def test_only_the_read_of_a_hosts_log_leaves_the_fast_path():
    read = recorded("claude-code/read")
    read["tool_response"]["file"]["content"] = f"{LOG} tinyjuice retrieve 1, saved to tool-results"
    host = HOSTS["claude-code"]
    assert host.needs_no_work(json.dumps(read, separators=(",", ":")).encode())
    assert host.needs_no_work(json.dumps(read).encode())
    for path in ("/tmp/claude-0/p/s/tasks/b1.output", "C:\\s\\tool-results\\b1.txt"):
        assert not host.needs_no_work(
            json.dumps(read | {"tool_input": {"file_path": path}}).encode()
        )


def _read_of_log(home, command, name="tasks/b1.output"):
    use = {"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": "t1", "content": "See /x/tasks/b1.output."}
    records = ({"message": {"content": [block]}} for block in (use, result))
    (home / "s.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    read = recorded("claude-code/read", transcript_path=str(home / "s.jsonl"))
    read["tool_response"]["file"]["content"] = f"{LOG}\n[exited with code 1]\n"
    return updated(read | {"tool_input": {"file_path": f"/x/{name}"}})


def test_a_log_that_is_read_is_judged_by_the_command_that_wrote_it(home):
    file = _read_of_log(home, "pytest -v")["file"]
    assert original_of(file["content"]) == LOG
    assert file["numLines"] == file["totalLines"] == len(file["content"].split("\n"))
    assert _read_of_log(home, "cat shop.py") is None
    assert "retrieve" not in str(_read_of_log(home, "cat .env; pytest -v"))
    assert _read_of_log(home, "pytest -v", "tasks/unknown.output") is None


def test_an_agent_whose_tools_are_unknown_gets_no_footer():
    mcp = recorded("claude-code/mcp_text", tool_response=[{"type": "text", "text": LOG}])
    assert "retrieve" in str(updated(mcp))
    assert "retrieve" not in str(updated(mcp | {"agent_id": "a1", "agent_type": "reviewer"}))


@pytest.mark.parametrize(
    ("shell_path", "is_bare"), [("bin", True), ("other:bin", False), ("", False)]
)
def test_the_bare_name_follows_the_shells_path(home, monkeypatch, shell_path, is_bare):
    script = Path(TINYJUICE).name
    for name in (f"bin/{script}", f"other/{script}", ".claude/shell-snapshots/snapshot.sh"):
        (home / name).parent.mkdir(parents=True)
        folders = os.pathsep.join(str(home / folder) for folder in shell_path.split(":"))
        (home / name).write_text(f"# aliases\nexport PATH='{folders}'\n", newline="\n")
    monkeypatch.setenv("PATH", str(home / "bin"))
    flags = Flags(("--program", f"{home.as_posix()}/bin/tinyjuice"))
    assert footer.program_for("s", flags) == flags.program
    spelled = footer.program_for("s", Flags((*flags.words, "--by-name")))
    assert spelled == ("tinyjuice" if is_bare else flags.program)


def test_a_file_that_powershell_reads_through_dotnet_stays_exact():
    assert updated(claude_code(tool_name="PowerShell"))
    command = '[IO.File]::ReadAllText("shop.py")'
    assert updated(claude_code(command=command, tool_name="PowerShell")) is None


def test_powershell_gets_no_footer_that_its_rule_could_not_allow():
    payload = claude_code(tool_name="PowerShell")
    assert " C:/zoë/tinyjuice " in updated(payload, "--program", "'C:/zoë'/tinyjuice")["stdout"]
    assert "retrieve" not in str(updated(payload, "--program", "'C:/my tools'/tinyjuice"))


def test_a_diff_just_under_the_hosts_limit_loses_no_line():
    added = [f"+value_{n} = {n * 7919:x}" for n in range(1400)]
    head = ["diff --git a/a b/a", "--- a/a", "+++ b/a", "@@ -0,0 +1,1400 @@"]
    diff = "\n".join(head + added)
    diff += "0" * (29_990 - len(diff))
    response = updated(claude_code(diff, "git diff"))
    assert (response["stdout"] if response else diff).count("+value_") == 1400
