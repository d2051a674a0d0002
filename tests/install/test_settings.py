"""Install and uninstall, on the files that users have."""

import json
import os
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.adapters.support import LOG, claude_code
from tests.support import TINYJUICE, cli_here

THEIRS = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit"}]}'
# For each host, a file of the user's that the installer changes or stands beside.
FILES = {
    "claude-code": (".claude/settings.json", f'{{\n\t"hooks": {{"PostToolUse": [{THEIRS}]}}\n}}\n'),
    "codex": (".codex/config.toml", '# mine\nmodel = "gpt"  # why\n'),
    "gemini": (".gemini/settings.json", '{\n  // mine\n  "theme": "dark"\n}\n'),
    "copilot": (".copilot/hooks/audit.json", '{"version": 1}\n'),
    "opencode": (".config/opencode/opencode.json", "{}\n"),
    "aider": (".aider.conf.yml", "# mine\ntest-cmd: pytest -k 'a or b'\n"),
    "pi": (".pi/agent/extensions/mine.js", "export default () => {};\n"),
    "cline": (".cline/plugins/mine.js", "export default {};\n"),
    "kilo": (".config/kilo/kilo.jsonc", "{}\n"),
    "openclaw": (".openclaw/openclaw.json", '{\n  // mine\n  "plugins": {"allow": ["a"]}\n}\n'),
    "vibe": (".vibe/hooks.toml", '# mine\n[[hooks]]\nname = "audit"\ncommand = "audit"\n'),
    "hermes": (".hermes/config.yaml", "plugins:\n  enabled: []\n"),
}
WRAPS_IN_SH = pytest.mark.unix("Aider's commands are wrapped in sh")
SAVED_AS = {
    "plain": lambda text: text,
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no last line feed": str.rstrip,
}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def hook_in(settings):
    return json.loads(settings.read_text())["hooks"]["PostToolUse"][-1]["hooks"][0]


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(
    "host", [pytest.param(host, marks=WRAPS_IN_SH if host == "aider" else ()) for host in FILES]
)
def test_install_twice_then_uninstall_gives_every_byte_back(host, saved_as, home):
    name, text = FILES[host]
    write(home / name, SAVED_AS[saved_as](text))
    before = files_in(home)
    assert "Would " in cli_here("install", host, "--dry-run").stdout
    assert files_in(home) == before
    assert cli_here("install", host).returncode == 0
    installed = files_in(home)
    assert installed != before
    assert "Nothing to change" in cli_here("install", host).stdout
    assert files_in(home) == installed
    assert cli_here("uninstall", host).returncode == 0
    assert files_in(home) == before


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("claude-code", ".claude/settings.json", '{\n"a": 1,}'),
        ("gemini", ".gemini/settings.json", '{\n"a": }'),
        ("codex", ".codex/config.toml", "a = 1\nb = = 2\n"),
        ("vibe", ".vibe/hooks.toml", "a = 1\nb = = 2\n"),
        ("openclaw", ".openclaw/openclaw.json", "{\nplugins: {}}"),
    ],
)
def test_broken_settings_are_refused_with_file_and_line(host, name, text, home):
    path = write(home / name, text)
    done = cli_here("install", host)
    assert done.returncode == 1
    assert f"{path}:2" in done.stderr
    assert files_in(home) == {path: text.encode()}


@pytest.mark.unix("symbolic links that need no privilege")
def test_a_link_stays_a_link_and_the_backup_is_the_first_file(home):
    target = write(home / "dotfiles/claude.json", '{"model": "opus"}')
    link = home / ".claude/settings.json"
    link.parent.mkdir()
    link.symlink_to(target)
    cli_here("install", "claude-code")
    cli_here("install", "claude-code", "--failures")
    assert link.is_symlink()
    assert "--failures" in target.read_text()
    assert link.with_name("settings.json.tinyjuice-backup").read_text() == '{"model": "opus"}'


def test_uninstall_keeps_what_the_user_added_since(home):
    cli_here("install", "claude-code")
    path = home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    settings["permissions"]["allow"].append("Bash(ls:*)")
    path.write_text(json.dumps(settings))
    cli_here("uninstall", "claude-code")
    assert json.loads(path.read_text()) == {"permissions": {"allow": ["Bash(ls:*)"]}}


@pytest.mark.parametrize(
    ("host", "variable"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR"),
        ("codex", "CODEX_HOME"),
        ("gemini", "GEMINI_CLI_HOME"),
        ("copilot", "COPILOT_HOME"),
        ("opencode", "OPENCODE_CONFIG_DIR"),
        ("pi", "PI_CODING_AGENT_DIR"),
        ("cline", "CLINE_DIR"),
        ("kilo", "KILO_CONFIG_DIR"),
        ("openclaw", "OPENCLAW_STATE_DIR"),
        ("vibe", "VIBE_HOME"),
        ("hermes", "HERMES_HOME"),
    ],
)
def test_a_hosts_own_variable_moves_its_files(host, variable, home, tmp_path, monkeypatch):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    cli_here("install", host)
    assert files_in(tmp_path / "moved")
    assert not files_in(home)


@pytest.mark.unix("quotes and backslashes in a file name")
def test_hook_and_footer_run_from_a_folder_with_quotes_and_backslashes(home):
    script = home / 'it\'s "my" \\ $(touch made) bin' / "tinyjuice"
    write(script, Path(TINYJUICE).read_text()).chmod(0o755)
    subprocess.run([script, "install", "claude-code"], check=True, capture_output=True)

    def shell(command, stdin=None):
        env = {"HOME": os.environ["HOME"], "PATH": ""}
        return subprocess.check_output(command, shell=True, input=stdin, env=env, text=True)

    hook = hook_in(home / ".claude/settings.json")
    answer = shell(shlex.join([hook["command"], *hook["args"]]), json.dumps(claude_code()))
    view = json.loads(answer)["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
    assert "(touch made)" in view
    assert shell(view.rpartition("): ")[2]) == LOG
    assert not Path("made").exists()


@pytest.mark.parametrize(
    "text",
    [
        '[[ hooks ]]  # first\nname = "a"\ncommand = """\n[[hooks]]\n"""\n',
        'hooks = [{ name = "a", command = "a" }]  # inline\n',
        "hooks = []\n",
    ],
)
def test_vibes_entry_comes_out_of_a_file_that_has_changed_since(text, home):
    path = write(home / ".vibe/hooks.toml", text)
    assert cli_here("install", "vibe").returncode == 0
    assert tomllib.loads(path.read_text())["hooks"][-1]["name"] == "tinyjuice"
    later = "\n# about the next table\n[other]\nkey = 1\n"
    write(path, path.read_text().replace('name = "tinyjuice"', "'name'='ours'") + later)
    assert cli_here("uninstall", "vibe").returncode == 0
    assert path.read_text() == text + later
