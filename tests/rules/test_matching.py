import pytest

from tinyjuice import ContentHint
from tinyjuice.rules import layers, matcher
from tinyjuice.view.job import Job


def chosen(command, own=None, built_in=None, tool="shell"):
    """The winner among rules given as {id: match}; `priority` may ride in the match."""
    entries = {}
    for layer, rules in ((layers.BUILT_IN, built_in), (layers.USER, own)):
        for name, match in ({layers.FALLBACK: {}} | (rules or {})).items():
            match = dict(match)
            priority = match.pop("priority", 0)
            entries[name] = layers.IndexedRule(layers.Folder(layer, ""), name, priority, match)
    choice = matcher.choose(
        entries, Job("", [], hint=ContentHint(source_tool=tool), command=command)
    )
    return choice and choice.rule.id


PYTEST = {"pytest": {"toolNames": ["exec"], "argv0": ["pytest"]}}


@pytest.mark.parametrize("layer", ["own", "built_in"])
@pytest.mark.parametrize(
    "command",
    [
        "pytest",
        "cd api && pytest -q",
        "CI=1 env -u HOME A=b pytest",
        "sudo -u dev timeout 60 pytest",
        "bash -lc 'cd api && uv run pytest'",
        "poetry run python -m pytest",
        "npx pytest",
        ".venv/bin/pytest 2>&1 | tail -50",
        "set -e; cd api || exit 1; source .env; pytest | head",
        "command -v pytest >/dev/null && pytest",
        "if [ -f .env ]; then . .env; fi; tmux select-pane -T tests; pytest",
    ],
)
def test_sees_the_real_command(layer, command):
    assert chosen(command, **{layer: PYTEST}) == "pytest"


@pytest.mark.parametrize("layer", ["own", "built_in"])
@pytest.mark.parametrize(
    "command",
    [
        "pytest && ruff check",
        "ls; pytest",
        "pytest\npytest",
        "bash -c 'pytest || cat log'",
        "for d in a b; do pytest $d; done",
        "pytest 'unclosed",
        "python - <<EOF\nimport pytest\nEOF",
        "cd pytests",
    ],
)
def test_other_output_gets_the_fallback(layer, command):
    rules = PYTEST | {"text": {"commandIncludes": ["pytest"]}}
    assert chosen(command, **{layer: rules}) == layers.FALLBACK


def test_filtered_output_is_not_the_programs():
    text = {"text": {"commandIncludes": ["pytest"]}}
    assert chosen("pytest | grep PASS", own=PYTEST, built_in=text) == layers.FALLBACK
    assert chosen("pytest | grep PASS", own=text) == "text"


@pytest.mark.parametrize(
    ("match", "yes", "no"),
    [
        ({"gitSubcommands": ["status"]}, "git -C a --git-dir b status", "git -C status log"),
        ({"argv0": ["./gradlew"]}, "cd a && ./gradlew test", "gradlew test"),
        ({"argv0": ["uv"]}, "cd a && uv run x", "x uv"),
        ({"argv0": ["env"]}, "env A=1 make", "cd a && env A=1 make"),
        ({"argvIncludes": [["a", "b"], ["c"]]}, "x c b a", "x a b"),
        ({"argvIncludesAny": [["a", "b"], ["c"]]}, "x b a", "x a"),
        ({"commandIncludes": ["tsc", "-p"]}, "tsconfig tsc -p", "tsconfig -p"),
        ({"commandIncludesAny": ["a b", "c"]}, "x a b", "xa b C"),
    ],
)
def test_clauses(match, yes, no):
    assert chosen(yes, {"rule": match}) == "rule"
    assert chosen(no, {"rule": match}) == layers.FALLBACK


def test_score_then_priority_then_id():
    rules = {"b": {"argv0": ["x"]}, "a": {"argv0": ["x"]}}
    assert chosen("x y", rules) == "a"
    rules["listed"] = {"argv0": ["x", "unrelated"]}
    assert chosen("x y", rules) == "listed"
    rules["urgent"] = {"commandIncludes": ["y"], "priority": 1}
    assert chosen("x y", rules) == "urgent"


def test_only_a_built_in_rule_for_a_wrapper_gives_way():
    python = {"python": {"argv0": ["python", "python3"]}}
    assert chosen("python -m pytest", built_in=PYTEST | python) == "pytest"
    assert chosen("python -m other", built_in=PYTEST | python) == "python"
    assert chosen("python -m pytest", own=python, built_in=PYTEST) == "python"


def test_a_built_in_rule_for_env_is_not_for_what_env_runs():
    env = {"env": {"argv0": ["env"]}}
    assert chosen("env", built_in=env) == "env"
    assert chosen("env A=1 make", built_in=env) == layers.FALLBACK


@pytest.mark.parametrize("name", ["exec", "Bash"])
def test_any_name_for_the_shell_will_do(name):
    assert chosen("x", {"rule": {"toolNames": [name], "argv0": ["x"]}}) == "rule"


def test_a_tool_without_a_command_needs_to_be_named():
    rules = {"all": {}, "history": {"toolNames": ["history"]}}
    assert chosen(None, rules, tool="history") == "history"
    assert chosen(None, rules, tool="fetch") is None
