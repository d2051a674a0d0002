"""Records what a release writes and shows, for test_releases.py.

Run it with the Python that the release is installed in:

    PYTHONPATH=CHECKOUT_OF_THE_RELEASE python tests/released/record.py COMMIT
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import surface

HERE = Path(__file__).resolve().parent
RULE = {
    "id": "acme/seed",
    "family": "database",
    "match": {"argv0": ["acme"], "argvIncludes": [["seed"]]},
    "filters": {"skipGroups": {"inserts": ["^inserted row \\d+"]}},
    "summarize": {"head": 0, "tail": 0},
}
FIXTURE = {
    "id": "acme/seed",
    "ruleId": "acme/seed",
    "input": {"toolName": "exec", "command": "acme seed", "exitCode": 0, "stdout": surface.SEEDED},
    "expect": {"contains": ["seeded 1 table"], "excludes": ["inserted row 100"]},
}
# It names a rule that was built in.
MAKE_FIXTURE = {
    "id": "acme/make",
    "ruleId": "task/make",
    "input": {"toolName": "exec", "command": "make", "stdout": "make: Nothing to be done.\n"},
    "expect": {"family": "task"},
}
# The second works only while the file is trusted.
OVERRIDES = """
[[override]]
command = "terraform plan"
raw = true

[[override]]
command = [" acme report ", "acme dump"]
tool = "Bash"
Budget = 500
kind = "Plain-Text"
store = false
"""
INSTALLS = (
    "claude-code --failures",
    "claude-code --scope project",
    *("codex", "gemini", "opencode", "copilot", "aider"),
    *("pi", "cline", "kilo", "openclaw", "vibe", "hermes"),
)


def run(*arguments, stdin="", **variables):
    command = [str(Path(sys.executable).with_name("tinyjuice")), *arguments]
    env = os.environ | variables
    return subprocess.run(command, input=stdin, capture_output=True, text=True, env=env).stdout


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def use(home, project):
    """Do what a user would. Returns the originals that were stored, by token."""
    write(project / ".tinyjuice/rules/seed.json", json.dumps(RULE))
    write(project / ".tinyjuice/rules/seed.fixture.json", json.dumps(FIXTURE))
    write(project / ".tinyjuice/rules/make.fixture.json", json.dumps(MAKE_FIXTURE))
    run("init")
    policy = project / ".tinyjuice/policy.toml"
    write(policy, policy.read_text() + OVERRIDES)
    write(home / ".config/tinyjuice/policy.toml", "version = 1\nbudget = 3000\n")
    run("trust")
    write(home / ".aider.conf.yml", "test-cmd: ./run-tests\nlint-cmd: ./run-lint\n")
    write(home / ".gemini/settings.json", '{\n  // mine\n  "theme": "dark"\n}\n')
    for words in INSTALLS:
        run("install", *words.split())
    start = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
    run("hook", "claude-code", "--failures", stdin=start, CLAUDE_ENV_FILE=str(home / "trap.sh"))

    def hook(command, output):
        return run("hook", "generic", stdin=json.dumps({"command": command, "output": output}))

    calls = {"pytest -v": surface.LOG + "보고서 \ud83d\r\n", "acme seed": surface.SEEDED}
    originals = {json.loads(hook(*call))["token"]: call[1] for call in calls.items()}
    hook(f"tinyjuice retrieve {next(iter(originals))}", surface.LOG)
    hook("cat notes.py", surface.LOG)
    run("hook", "codex", stdin="{")
    write(project / "transcript.jsonl", "".join(f"{json.dumps(line)}\n" for line in _transcript()))
    return originals


def _transcript():
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "pytest -v"}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": surface.LOG}
    for kind, block in (("assistant", call), ("user", result)):
        yield {"type": kind, "uuid": kind, "message": {"content": [block]}}


def files_in(root):
    places = {sys.executable: "@PYTHON@", os.path.dirname(sys.executable): "@BIN@"}
    found = {}
    for path in sorted(filter(Path.is_file, root.rglob("*"))):
        name = str(path.relative_to(root))
        if name.startswith("home/.cache/") and "/ccr/" not in name:
            continue  # the rest of the cache can be rebuilt
        found[name] = path.read_bytes().decode("utf-8", "surrogatepass")
        for place, placeholder in (places | {str(root): "@ROOT@"}).items():
            found[name] = found[name].replace(place, placeholder)
    return found


def documented(checkout):
    """The words that the release's manual sets as code. Only these names are promised."""
    pages = [checkout / "README.md", *checkout.glob("docs/**/*.md")]
    code = re.findall(r"(?s)```.*?```|`[^`]+`", "\n".join(page.read_text() for page in pages))
    return set(re.findall(r"\w+", " ".join(code)))


def main(commit):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        home, project = root / "home", root / "project"
        (project / ".git").mkdir(parents=True)
        release = os.environ["PYTHONPATH"]
        os.environ.clear()
        os.environ.update(HOME=str(home), PATH=os.defpath, LANG="C.UTF-8", PYTHONPATH=release)
        os.chdir(project)
        recording = {"originals": use(home, project), "files": files_in(root)}
        recording["totals"] = json.loads(run("stats", "--format", "json"))["total"]
        recording["fields"], shown = {}, documented(Path(release))
        for name, (arguments, stdin) in surface.JSON_COMMANDS.items():
            fields = sorted(surface.fields(json.loads(run(*arguments, stdin=stdin))))
            recording["fields"][name] = [f for f in fields if shown >= set(re.findall(r"\w+", f))]
        recording |= {"library": surface.library(), "commands": surface.commands()}
    write(HERE / f"{commit}.json", json.dumps(recording, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
