import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from tests.policies.support import write
from tests.rules.helpers import LINES, OUTPUT, save
from tests.support import TINYJUICE, cli, cli_here, python
from tinyjuice.cli import rules as commands
from tinyjuice.rules import layers
from tinyjuice.storage import store


@pytest.fixture
def run(monkeypatch, tmp_path):
    """A command, in this process and without the built-in files, which have their own tests."""
    monkeypatch.setattr(layers, "BUILT_IN_FIXTURES", str(tmp_path / "none"))
    app = typer.Typer()
    commands.register(app)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.fixture
def reduce_json(run, tmp_path):
    def send(request, *flags):
        path = tmp_path / "request.json"
        path.write_text(request if isinstance(request, str) else json.dumps(request))
        return run("reduce-json", str(path), *flags)

    return send


def test_the_manuals_example_passes_and_can_fail(run, local):
    manual = (Path(__file__).parents[2] / "docs/rules.md").read_text()
    rule, fixture, _ = re.findall(r"(?s)```json\n(.*?)```", manual)
    local.mkdir(parents=True)
    (local / "seed.json").write_text(rule)
    (local / "seed.fixture.json").write_text(fixture)
    result = run("verify", "--fixtures")
    assert result.exit_code == 0 and "1 of 1 fixtures pass" in result.stdout

    (local / "seed.json").write_text(rule.replace("^inserted", "^seeded|^other"))
    result = run("verify", "--fixtures", "--format", "json")
    [row] = json.loads(result.stdout)["fixtures"]
    assert result.exit_code == 1 and row["errors"][-1].startswith("expect.excludes: ")


def test_the_manuals_rule_leaves_no_legend_for_the_rows_that_it_hid(run, local, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/rules.md").read_text()
    local.mkdir(parents=True)
    (local / "seed.json").write_text(re.findall(r"(?s)```json\n(.*?)```", manual)[0])
    rows = "".join(f"inserted row {number} of users\n" for number in range(200))
    (saved := tmp_path / "saved.txt").write_bytes(f"{rows}seeded 1 table\n".encode())
    run("trust")
    view = cli_here("reduce", "--classifier", "acme/seed", str(saved)).stdout
    assert view.splitlines()[:-1] == ["[… 200 inserts --lines 1:200]", "seeded 1 table"]


def test_verify_names_file_and_field(run, user):
    path = save(user, priority="high")
    result = run("verify")
    assert result.exit_code == 1 and f"error: {path}: priority: " in result.stdout


def test_trust_needs_rules(run):
    assert run("trust").exit_code == 1


CALL = {"toolName": "exec", "command": "cd x && acme", "stdout": OUTPUT, "exitCode": 0}


def test_reduce_json(reduce_json, user):
    save(user, counters=[{"name": "step", "pattern": "^step"}])
    reply = json.loads(reduce_json(CALL).stdout)
    assert reply["classification"] == {
        "family": "local",
        "confidence": 0.9,
        "matchedReducer": "local/acme",
        "matchedVia": "effective",
        "matchedCommand": "acme",
    }
    assert reply["facts"] == {"step": 60} and LINES[30] not in reply["inlineText"]
    assert reply["stats"]["ratio"] == len(reply["inlineText"]) / len(OUTPUT)
    assert Path(reply["rawRef"]["path"]).read_text() == OUTPUT


def test_reduce_json_options_and_flags(reduce_json, user):
    save(user)
    request = {"input": CALL | {"command": "other"}, "options": {"classifier": "nope"}}
    reply = json.loads(reduce_json(request, "--classifier", "local/acme").stdout)
    assert reply["classification"]["confidence"] == 1 and LINES[30] not in reply["inlineText"]
    assert json.loads(reduce_json(CALL, "--raw").stdout)["inlineText"] == OUTPUT
    assert LINES[30] in json.loads(reduce_json(CALL, "--no-omit").stdout)["inlineText"]
    capped = reduce_json(CALL, "--max-inline-chars", "400")
    assert len(json.loads(capped.stdout)["inlineText"]) <= 400


@pytest.mark.parametrize("flags", [(), ("--raw",)])
@pytest.mark.parametrize(
    ("policy", "output", "cause"),
    [
        ('[[override]]\ncommand = "acme"\nstore = false', "rows", "`store` is false"),
        ("ccr_enabled = false", "rows", "`ccr_enabled` is false"),
        ('[[override]]\ncommand = "acme"\nstor = false', "rows", "broken"),
        ("", "DB_PASSWORD=q7Vx2LmZ9rTb", "holds a secret"),
        ("", f"ghp_{'aB3d' * 9}", "holds a credential"),
        ("", "rows", None),
        ('[[override]]\ncommand = "acme"\nstore = true', "DB_PASSWORD=q7Vx2LmZ9rTb", None),
    ],
)
def test_asking_to_store_yields_to_the_policy(reduce_json, flags, policy, output, cause):
    write(None, policy)
    result = reduce_json(CALL | {"stdout": output}, "--store", *flags)
    reply = json.loads(result.stdout)
    assert reply["inlineText"] == output
    assert ("rawRef" in reply) == bool(store.entries()) == (cause is None)
    assert cause in result.stderr if cause else not result.stderr


def test_reduce_stores_no_file_of_secrets():
    text = "".join(f"2026-03-01T10:00:00Z INFO handled item {n}\n" for n in range(900))
    for name, is_stored in ((".env.local", False), ("app.txt", True)):
        Path(name).write_text(text)
        cli_here("reduce", name)
        assert bool(store.entries()) is is_stored


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "should be a JSON object"),
        ({"stdout": "x"}, "toolName"),
        (CALL | {"command": None}, "command"),
        (CALL | {"command": "a\0"}, "NUL"),
        ({"input": CALL, "options": {"maxInlineChars": 0}}, "options.maxInlineChars"),
        ({"input": {"toolName": "exec"}, "options": {"classifier": "nope"}}, "'nope'"),
    ],
)
def test_reduce_json_refuses(reduce_json, request_, cause):
    result = reduce_json(request_)
    assert result.exit_code == 1 and cause in result.stderr and not result.stdout


def test_wrap_keeps_input_order_bytes_and_status():
    command = python(r"out(stdin.read()); err(b'two\n'); out(b'three'); exit(7)")
    result = cli("wrap", *command, stdin=b"\xffone\r\n")
    assert (result.stdout, result.returncode) == (b"\xffone\r\ntwo\nthree", 7)


def test_wrap_gives_a_view_whose_footer_runs(user, tmp_path):
    Path("count.py").write_text("print(*range(1, 901), sep='\\n')")
    save(user, match={"argvIncludes": [["count.py"]]})
    view = cli("wrap", "--store-dir", tmp_path / "a b", "--", sys.executable, "count.py").stdout
    assert "\n450\n" not in view
    variable, program, *words = shlex.split(view.rpartition(": ")[2])
    done = cli(*words, env=os.environ | dict([variable.split("=", 1)]))
    assert (program, done.stdout.split()) == ("tinyjuice", [str(n) for n in range(1, 901)])


@pytest.mark.parametrize("flags", [["--raw"], ["--max-capture-bytes", "100"]])
def test_wrap_can_pass_everything_on(flags):
    done = cli("wrap", *flags, "--", *python(r"out(b'%d\n' * 50000 % (*range(50000),))"), stdin=b"")
    assert done.stdout == b"".join(b"%d\n" % n for n in range(50000))


def test_wrap_as_json():
    result = cli("wrap", "--format", "json", "--", *python(r"out(b'a\n'); err(b'b\n'); exit(2)"))
    reply = json.loads(result.stdout)
    assert (reply["stdout"], reply["stderr"], reply["exitCode"]) == ("a\n", "b\n", 2)
    assert result.returncode == 2 and reply["result"]["stats"]["rawChars"] == 4


@pytest.mark.unix("signals")
def test_wrap_passes_on_a_signal_and_still_prints():
    command = [TINYJUICE, "wrap", "--tee", "--", "sh", "-c", "echo started; exec sleep 60"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGTERM)
        assert process.communicate()[0] == b"started\n"
    assert process.returncode == 128 + signal.SIGTERM


@pytest.mark.unix("signals")
def test_a_stopped_wrap_does_not_wait_for_a_grandchild_that_keeps_writing():
    script = "while echo tick; do sleep 0.05; done & wait"
    command = [TINYJUICE, "wrap", "--tee", "--", "sh", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.terminate()
        try:
            assert process.communicate(timeout=60)[0].startswith(b"tick\n")
        finally:
            process.kill()


@pytest.mark.parametrize(("closed", "other"), [("stdout", "stderr"), ("stderr", "stdout")])
def test_wrap_keeps_the_status_when_a_reader_has_gone(closed, other):
    reader, writer = os.pipe()
    os.close(reader)
    command = [TINYJUICE, "wrap", "--tee", "--", *python(r"out(b'one\n'); exit(3)")]
    result = subprocess.run(command, **{closed: writer, other: subprocess.PIPE})
    os.close(writer)
    assert (result.returncode, getattr(result, other)) == (3, b"one\n")


@pytest.mark.unix("pseudo-terminals")
def test_ctrl_c_at_a_terminal_ends_wrap_as_it_ends_the_command():
    command = [TINYJUICE, "wrap", "--tee", "--", "sh", "-c", "echo started; exec sleep 60"]
    keyboard, terminal = os.openpty()

    def at_the_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.login_tty(terminal)

    with subprocess.Popen(command, preexec_fn=at_the_terminal) as process:
        os.read(keyboard, 100)
        os.write(keyboard, b"\x03")
    assert process.returncode == -signal.SIGINT
    assert b"started" in os.read(keyboard, 100)
    os.close(keyboard)
    os.close(terminal)


def test_words_joined_without_quotes_are_read_from_argv(reduce_json, user):
    save(user)
    argv = ["bash", "-lc", "cd x && acme"]
    reply = json.loads(reduce_json(CALL | {"argv": argv, "command": " ".join(argv)}).stdout)
    assert reply["classification"]["matchedCommand"] == "acme"
    argv = ["acme", "one; two"]
    reply = json.loads(reduce_json(CALL | {"argv": argv, "command": " ".join(argv)}).stdout)
    assert reply["classification"]["matchedReducer"] == "local/acme"


def test_a_fixture_of_a_later_format_is_refused(run, user):
    save(user)
    fixture = {"version": 2, "id": "a", "ruleId": "local/acme", "input": CALL, "expect": {}}
    (user / "a.fixture.json").write_text(json.dumps(fixture))
    assert "a.fixture.json: version: " in run("verify", "--fixtures").stdout


def test_wrap_of_a_missing_program(run):
    result = run("wrap", "--", "no-such-program")
    assert result.exit_code == 127 and "no-such-program" in result.stderr


def test_a_mistyped_field_gets_the_nearest_known_one(local):
    local.mkdir(parents=True)
    rule = {"id": "a", "family": "a", "match": {"argv": ["a"]}, "summarise": {}}
    (local / "a.json").write_text(json.dumps(rule))
    said = cli("verify").stdout
    assert "did you mean summarize?" in said
    assert "did you mean argv0?" in said


def test_verify_and_wrap_tell_of_a_broken_policy(local):
    local.mkdir(parents=True)
    (local.parent / "policy.toml").write_text("budgte = 1")
    assert cli("verify").stdout.endswith("policy broken\n")
    done = cli("wrap", "--", *python("print('kept')"))
    assert done.stdout == "kept\n"
    assert "tinyjuice verify" in done.stderr


def test_verify_warns_of_a_window_that_was_not_asked_for(run, user):
    path = save(user, filters={"skipPatterns": ["^step"]})
    result = run("verify")
    assert result.exit_code == 0 and f"warning: {path}: summarize: absent" in result.stdout
    save(user, filters={"skipPatterns": ["^step"]}, summarize={"head": 0, "tail": 0})
    assert "warning" not in run("verify").stdout


def test_verify_warns_where_a_copy_of_a_built_in_rule_means_more(run, user):
    rules = (entry.load() for entry in layers.built_in().values())
    rule = next(rule for rule in rules if "keepPatterns" in rule.get("filters", {}))
    save(user, **rule)
    assert "filters.keepPatterns: in the built-in rule" in run("verify").stdout
