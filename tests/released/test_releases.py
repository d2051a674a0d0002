"""What a release wrote still opens, and what it offered is still there. record.py made the data."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tinyjuice
from tests.adapters.support import LOG, PAYLOADS
from tests.released import surface
from tests.support import TINYJUICE, cli, cli_here

RECORDINGS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.json"))}
# The recordings are from Linux. This is where the same files were on other systems.
FOLDERS = {
    "win32": {".cache/tinyjuice": "AppData/Local/tinyjuice/Cache", ".local/state": "AppData/Local"},
    "darwin": {".cache": "Library/Caches", ".local/state": "Library/Application Support"},
}
# Only the latest release's manual is a promise. Of earlier ones, what they stored must open.
LATEST = "718e29d"
latest_only = pytest.mark.parametrize("release", [RECORDINGS[LATEST]], ids=[LATEST], indirect=True)
# The file that holds each host's hook, and a pattern for its command.
PLUGIN = r"const HOOK = (.*);"
HOOKS = {
    "claude-code": (".claude/settings.json", r'"command": (".*--repeats.*")'),
    "codex": (".codex/hooks.json", r'"command": (".*")'),
    "gemini": (".gemini/settings.json", r'"command": (".*")'),
    "copilot": (".copilot/hooks/tinyjuice.json", r'"bash": (".*")'),
    "opencode": (".config/opencode/plugins/tinyjuice.js", PLUGIN),
}
LATER_HOOKS = {
    "pi": (".pi/agent/extensions/tinyjuice.js", PLUGIN),
    "cline": (".cline/plugins/tinyjuice.js", PLUGIN),
    "kilo": (".config/kilo/plugins/tinyjuice.js", PLUGIN),
    "openclaw": (".openclaw/extensions/tinyjuice/index.js", PLUGIN),
    "vibe": (".vibe/hooks.toml", r'command = (".*")'),
    "hermes": (".hermes/plugins/tinyjuice/hook.json", r'"argv": (.*)}'),
}
every_hook = pytest.mark.parametrize(
    ("release", "host"),
    [
        pytest.param(path, host, id=f"{name}-{host}")
        for name, path in RECORDINGS.items()
        for host in (HOOKS | LATER_HOOKS if name == LATEST else HOOKS)
    ],
    indirect=["release"],
)


@pytest.fixture(params=RECORDINGS.values(), ids=RECORDINGS, autouse=True)
def release(request, home, project):
    """Fills the home and the project with the release's files."""
    recording, root = json.loads(request.param.read_text()), home.parent
    places = {"@PYTHON@": sys.executable, "@BIN@": os.path.dirname(TINYJUICE), "@ROOT@": str(root)}
    for name, text in recording["files"].items():
        for placeholder, place in places.items():
            text = text.replace(placeholder, Path(place).as_posix())
        for recorded, here in FOLDERS.get(sys.platform, {}).items():
            name = name.replace(recorded, here)
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode("utf-8", "surrogatepass"))
    return recording


def as_json(*arguments, stdin=""):
    done = cli(*arguments, stdin=stdin)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def generic(command, output):
    return as_json("hook", "generic", stdin=json.dumps({"command": command, "output": output}))


def run(command, stdin=""):
    is_line = isinstance(command, str)
    return subprocess.run(command, shell=is_line, input=stdin, capture_output=True, text=True)


def original_of(view):
    return tinyjuice.retrieve(re.search(r" retrieve (\d+)", view)[1])


def test_originals_come_back(release):
    for token, original in release["originals"].items():
        assert tinyjuice.retrieve(token) == original
    assert {one["token"] for one in as_json("ls", "--format", "json")} == set(release["originals"])
    token = next(token for token, text in release["originals"].items() if text == surface.SEEDED)
    assert cli("retrieve", token).stdout == cli("cat", token).stdout == surface.SEEDED
    assert cli("retrieve", token, "--lines", "201:201").stdout == "seeded 1 table\n"
    for flag in ("-C", "--context"):
        assert "row 199 " in cli("retrieve", token, "--grep", "seeded", flag, "1").stdout
    assert "inserted row 100 of users" in cli("show", token).stdout


def test_the_ledger_gives_the_same_totals(release):
    stats = as_json("stats", "--format", "json")
    assert stats["damaged_lines"] == 0
    assert stats["total"].items() >= release["totals"].items()


def test_the_policies_hold():
    assert generic("terraform plan", LOG)["reason"] == "policy-override"
    assert as_json("explain", "make", "--format", "json")["options"]["budget"]["value"] == 3000


def test_the_rule_is_still_trusted_and_its_fixture_passes():
    assert "not trusted" not in as_json("explain", "acme seed", "--format", "json")["rule"]
    assert " inserts " in generic("acme seed", surface.SEEDED)["text"]
    checked = as_json("verify", "--fixtures", "--format", "json")
    for part in ("rules", "fixtures"):
        assert {one["ok"] for one in checked[part] if one["id"].startswith("acme/")} == {True}


@latest_only
def test_the_policy_is_still_trusted_until_that_is_revoked():
    def options():
        found = as_json("explain", "acme report", "--format", "json")["options"]
        return [found.get(key, {}).get("value") for key in ("budget", "kind", "store")]

    assert options() == [500, "plain_text", False]
    assert cli_here("trust", "--revoke").stdout.count("No longer trusted") == 2
    assert options() == [3000, None, False]


def hook_command(host, home):
    name, pattern = (HOOKS | LATER_HOOKS)[host]
    text = (home / name).read_text()
    if host == "claude-code" and '"args"' in text:
        [hook] = json.loads(text)["hooks"]["PostToolUse"][0]["hooks"]
        return [hook["command"], *hook["args"]]
    return json.loads(re.search(pattern, text)[1])


@every_hook
@pytest.mark.unix("the recorded lines are for sh")
def test_the_installed_hook_gives_a_view(host, home):
    command, payload = hook_command(host, home), PAYLOADS[host]()
    if host == "vibe":  # it gets gaps only if it may open them
        (home / ".vibe/config.toml").write_text('[tools.bash]\npermission = "always"\n')
    reply = run(command, json.dumps(payload)).stdout
    if saved := re.search(r'"file_path": (".*?")', reply):
        reply = Path(json.loads(saved[1])).read_text()
    assert original_of(reply) == LOG


@pytest.mark.unix("the recorded lines are for sh")
def test_the_shared_hook_stands_aside_only_for_a_personal_one(home, project, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(TINYJUICE), prepend=os.pathsep)
    text = (project / ".claude/settings.json").read_text()
    command = json.loads(re.search(HOOKS["claude-code"][1], text)[1])
    payload = json.dumps(PAYLOADS["claude-code"]())
    assert run(command, payload).stdout == ""
    (home / ".claude/settings.json").unlink()
    assert original_of(run(command, payload).stdout) == LOG


@pytest.mark.parametrize("key", ["test", "lint"])
@pytest.mark.unix("the recorded lines are for sh")
def test_aiders_wrapped_command_gives_a_view(key, home, project):
    (project / "log").write_text(LOG)
    script = project / {"test": "run-tests", "lint": "run-lint"}[key]
    script.write_text("#!/bin/sh\ncat log; exit 3\n")
    script.chmod(0o755)
    line = json.loads(re.search(rf"{key}-cmd: (.*)", (home / ".aider.conf.yml").read_text())[1])
    done = run(f"{line} app.py" if key == "lint" else line)
    assert (done.returncode, original_of(done.stdout)) == (3, LOG)


@pytest.mark.skipif(sys.platform != "linux", reason="the release set its trap only on Linux")
def test_the_trap_of_a_running_session_gives_a_view(home, project):
    (project / "run-tests").write_text(f"cat <<'END'\n{LOG}END\nexit 3\n")
    output = home / "s/tasks/b1.output"
    output.parent.mkdir(parents=True)
    script = f"source {home}/trap.sh && eval 'sh run-tests'"
    with output.open("ab") as file:
        shell = subprocess.Popen(["bash", "-c", script], stdout=file, stderr=file)
    assert (shell.wait(), original_of(output.read_text())) == (3, LOG)


def check_uninstall(host, path):
    backup = path.with_name(f"{path.name}.tinyjuice-backup")
    before = backup.read_text() if backup.exists() else None
    assert cli_here("uninstall", host).returncode == 0
    assert (path.read_text() if path.exists() else None) == before


@every_hook
def test_uninstall_takes_out_what_the_release_put_in(host, home):
    check_uninstall(host, home / (HOOKS | LATER_HOOKS)[host][0])


@pytest.mark.unix("the recorded lines are for sh")
def test_uninstall_gives_aider_its_commands_back(home):
    check_uninstall("aider", home / ".aider.conf.yml")


@latest_only
def test_the_library_keeps_its_names_arguments_and_defaults(release):
    today = surface.library()
    for name, parts in release["library"].items():
        assert today[name][: len(parts)] == parts
        assert all("=" in added for added in today[name][len(parts) :])


@latest_only
def test_the_library_can_be_called_as_before():
    tj = tinyjuice
    hint = tj.ContentHint("text/plain", "log", "bash", "refund", tj.ContentKind.LOG)
    request = tj.CompressInput(LOG, hint, None, ["pytest", "-v"], 1, None, len(LOG))
    tj.set_ml_callback(callback=None)
    assert tj.detect_only(content=LOG, hint=hint) is tj.ContentKind.LOG
    options = tj.CompressOptions().replace(max_inline_chars=4000)
    for result in (
        tj.route(input=request, opts=options),
        tj.compress_content(content=LOG, hint=hint, opts=options),
    ):
        assert (result.reason, result.applied) == ("compressed", True)
        assert result.text == f"{result.body}\n{result.footer}"
        assert result.compacted_bytes < result.original_bytes
        assert tj.retrieve(token=result.ccr_token) == LOG
    with pytest.raises(ValueError, match="not a token"):
        tj.retrieve("no")
    with pytest.raises(LookupError):
        tj.retrieve("1" * 15)


@latest_only
def test_every_command_keeps_its_flags(release):
    today = surface.commands()
    for name, flags in release["commands"].items():
        assert set(flags) <= set(today[name]), name


@latest_only
@pytest.mark.parametrize("name", surface.JSON_COMMANDS)
def test_every_documented_json_field_is_still_given(name, release):
    arguments, stdin = surface.JSON_COMMANDS[name]
    given = surface.fields(as_json(*arguments, stdin=stdin))
    assert set(release["fields"][name]) - given == set()
