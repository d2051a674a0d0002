"""What the hooks of Gemini and Copilot make of their hosts' permissions."""

import json
from pathlib import Path

import pytest

from tests.adapters import support
from tests.install.test_settings import SAVED_AS, write
from tests.support import TINYJUICE
from tinyjuice.adapters import ancestors
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.copilot import hook as copilot
from tinyjuice.adapters.gemini import hook as gemini
from tinyjuice.adapters.gemini.settings import Restrictions
from tinyjuice.adapters.opencode import hook as opencode
from tinyjuice.adapters.vibe import hook as vibe

PROGRAM = Path(TINYJUICE).with_suffix("").as_posix()


def rule(tool, decision, priority=1, more=""):
    return f'[[rule]]\ntoolName = {tool}\ndecision = "{decision}"\npriority = {priority}\n{more}\n'


def before_tool(matcher):
    return json.dumps({"hooks": {"BeforeTool": [{"matcher": matcher, "hooks": []}]}})


DENY_ALL = rule('"*"', "deny")


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(
    ("name", "text", "could_refuse"),
    [
        ("policies/a.toml", rule('["glob", "read_file"]', "ask_user"), True),
        ("policies/a.toml", rule('"read_file"', "deny", more='argsPattern = "tmp"'), True),
        ("policies/a.toml", DENY_ALL, True),
        ("policies/a.toml", DENY_ALL + rule('"read_file"', "allow", 2, 'modes = ["plan"]'), True),
        ("policies/a.toml", DENY_ALL + rule('"read_file"', "allow", 2), False),
        ("policies/a.toml", rule('"*"', "deny", more='mcpName = "db"'), False),
        ("policies/a.toml", rule('"web_fetch"', "deny"), False),
        ("policies/a.toml", "read_file = = 1", True),
        ("extensions/x/policies/a.toml", DENY_ALL, True),
        ("extensions/x/gemini-extension.json", '{"excludeTools": ["read_file"]}', True),
        ("settings.json", '// mine\n{"tools": {"core": ["glob"]}}\n', True),
        ("settings.json", '{"tools": {"core": ["ReadFileTool"]}}\n', False),
        ("settings.json", '{"tools": {"confirmationRequired": ["read_file"]}}', True),
        ("settings.json", before_tool("read_.*"), True),
        ("settings.json", before_tool("write_file"), False),
    ],
)
def test_what_could_refuse_geminis_read_file(name, text, could_refuse, saved_as, project):
    path = write(project / ".gemini" / name, SAVED_AS[saved_as](text))
    assert list(Restrictions(str(project)).on_reader) == ([str(path)] if could_refuse else [])


def test_geminis_settings_can_name_a_policy_or_take_the_shell_away(home, project):
    policy = write(home / "strict.toml", rule('"read_file"', "deny"))
    settings = {"policyPaths": ["~/strict.toml"], "tools": {"exclude": ["run_shell_command"]}}
    assert Restrictions(str(project)).has_shell
    write(home / ".gemini/settings.json", json.dumps(settings))
    found = Restrictions(str(project))
    assert ([*map(Path, found.on_reader)], found.has_shell) == ([policy], False)


OURS = {"name": "run_shell_command", "args": {"command": "pytest -v"}, "status": "scheduled"}
AGENT = {"name": "invoke_agent", "args": {}, "status": "scheduled"}
READ = {"name": "read_file", "args": {}, "status": "success"}


@pytest.mark.parametrize(
    ("calls", "flags", "gets_view"),
    [
        ([OURS], ["gemini"], True),
        ([AGENT], ["gemini"], False),
        ([OURS, AGENT], ["gemini"], False),
        ([OURS | {"status": "success"}], ["gemini"], False),
        ([READ, OURS], ["gemini", "--admin-policy=strict"], False),
        ([OURS], None, False),
        ([READ, OURS], None, True),
    ],
)
def test_gemini_gets_a_view_only_if_it_surely_has_read_file(calls, flags, gets_view, monkeypatch):
    monkeypatch.setattr(ancestors, "command_words", lambda: flags)
    payload = support.gemini()
    Path(payload["transcript_path"]).write_text(json.dumps({"toolCalls": calls}) + "\n")
    assert (gemini.answer(payload, Flags()) is not None) is gets_view


@pytest.mark.skipif(not Path("/bin/ps").exists(), reason="needs ps")
@pytest.mark.unix("ps")
def test_the_hosts_flags_are_seen_without_proc(monkeypatch):
    words = ancestors.command_words()
    monkeypatch.setattr(ancestors.os.path, "isdir", lambda path: False)
    assert words and ancestors.command_words()[0] == words[0]


@pytest.mark.parametrize(
    ("command", "flags", "is_allowed"),
    [
        ("/opt/tinyjuice retrieve 12 --lines 2:3,9:10", "copilot", True),
        ("tinyjuice retrieve 12 --grep 'a|$(b)' -C 2", "copilot --deny-tool shell(git push)", True),
        ('tinyjuice retrieve 12 --grep "a\\.b|c"', "copilot", True),
        ("tinyjuice retrieve 12", "copilot --deny-tool=write,shell -p go", False),
        ("tinyjuice retrieve 12", "copilot --deny-tool shell(tinyjuice:*)", False),
        ("./tinyjuice retrieve 12", "copilot", False),
        ("make; tinyjuice retrieve 12", "copilot", False),
        ("PATH=. tinyjuice retrieve 12", "copilot", False),
        ("tinyjuice rm 12", "copilot", False),
        *(
            (f"tinyjuice retrieve 12{more}", "copilot", False)
            for more in ("; ls", " | sh", " > a", "\nls", " `ls`", ' "$(ls)"', ' "\\""; ls "', " &")
        ),
    ],
)
def test_copilot_is_allowed_a_retrieval_and_nothing_else(command, flags, is_allowed, monkeypatch):
    monkeypatch.setattr(ancestors, "command_words", flags.split)
    request = {"hookName": "permissionRequest", "toolName": "bash"}
    request["toolInput"] = {"command": command}
    assert copilot.recognises(request)
    answer = copilot.answer(request, Flags(("--program", "/opt/tinyjuice")))
    assert answer == ({"behavior": "allow"} if is_allowed else None)


@pytest.mark.parametrize(
    ("rules", "footer"),
    [
        ({}, ": tinyjuice retrieve"),
        ({"*": "ask", f"{PROGRAM} retrieve *": "allow"}, f": {PROGRAM} retrieve"),
        ({"*": "deny"}, None),
    ],
)
def test_opencodes_footer_is_spelled_as_its_rules_allow(rules, footer, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(TINYJUICE).parent))
    listed = [{"permission": "bash", "pattern": key, "action": rules[key]} for key in rules]
    flags = Flags(("--program", PROGRAM, "--by-name"))
    text = str(opencode.answer(support.opencode() | {"rules": listed}, flags))
    assert footer in text if footer else "retrieve" not in text


@pytest.mark.parametrize(
    ("config", "started_as", "has_gaps"),
    [
        ("", "python", False),
        ("", "/lib/vibe-rs -p go", False),
        ("", "/lib/vibe-rs --prompt-file=task", False),
        ("", "/lib/vibe-rs", True),
        ("", "/lib/vibe-rs -p go --yolo", True),
        ("", "/lib/vibe-rs --agent auto-approve -p go", True),
        ("tools.bash.allowlist = ['tinyjuice *']", "/lib/vibe-rs -p go", True),
        ("tools.bash.allowlist = ['tinyjuice retrieve']", "python", True),
        ("tools.bash.allowlist = ['tiny', '/opt/tinyjuice retrieve']", "python", False),
        ("tools.bash = { permission = 'always', denylist = ['tinyjuice'] }", "vibe-rs", False),
        ("= not TOML", "/lib/vibe-rs", False),
    ],
)
def test_vibe_gets_gaps_only_if_it_can_open_them(config, started_as, has_gaps, home, monkeypatch):
    monkeypatch.setattr(ancestors, "_processes", lambda: {0: started_as.split()})
    payload = support.vibe()
    write(home / ".vibe/config.toml", config)
    view = (vibe.answer(payload, Flags()) or {}).get("reason", "")
    assert ("[… " in view, "retrieve" in view) == (has_gaps, has_gaps)


def test_a_trusted_projects_allowlist_replaces_the_users_in_vibe(home, project):
    payload = support.vibe()
    write(project / ".vibe/config.toml", "tools.bash.allowlist = ['ls']")
    assert "retrieve" in str(vibe.answer(payload, Flags()))
    write(home / ".vibe/trusted_folders.toml", f"trusted = ['{project.parent}']")
    assert "retrieve" not in str(vibe.answer(payload, Flags()))
