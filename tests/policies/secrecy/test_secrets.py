import json

import pytest

from tests.policies.support import TEST_RUN, decide, write, write_trusted
from tests.support import hook
from tinyjuice import CompressInput, ContentHint, retrieve, route
from tinyjuice.base.call import ToolCall
from tinyjuice.policies import secrecy
from tinyjuice.policies.secrecy.masking import MASK
from tinyjuice.storage import store


@pytest.mark.parametrize(
    "command",
    [
        "env",
        "/usr/bin/env | sort",
        "sudo printenv",
        "pytest -v; env",
        "bash -lc 'export -p'",
        "set",
        "docker exec web env",
        "kubectl -n prod get secret/db -o yaml",
        "kubectl get pods,secrets",
        "gh auth token",
        "aws secretsmanager get-secret-value --secret-id db",
        "gcloud auth print-access-token",
        'echo "$GITHUB_TOKEN"; pytest -v',
        "tr '\\0' '\\n' < /proc/1/environ",
        "grep KEY api/.env.local",
        "grep KEY .env*",
        "fgrep KEY .env",
        "grep -r KEY --include='*.env' .",
        "git grep KEY -- prod.tfvars",
        "rg key ~/.aws",
        "git diff .env",
        "git log -p -- config/.env.production",
        "diff .env .env.example",
        "grep KEY .env{,.example}",
        "terraform output --json",
        "tofu -chdir=infra state pull",
        "echo ${PGPASSWORD:-none}",
        "printenv STRIPE_KEY",
        "Get-ChildItem -Path Env: | Sort-Object Name",
        "echo $env:STRIPE_KEY; pytest -v",
        "Select-String -Path .env -Pattern KEY",
    ],
)
def test_secrets_are_neither_stored_nor_cut(command):
    result = hook(TEST_RUN, command, context="one")
    assert (result.lossy, result.ccr_token, store.entries()) == (False, None, [])
    assert not decide(command).options.ccr_enabled


@pytest.mark.parametrize(
    "command",
    [
        "./export",
        "scripts/set",
        "./declare -p",
        "./env",
        "env CI=1 pytest -v",
        "export CI=1; set -e; pytest -v",
        "env > saved; pytest -v",
        "TOKEN=$(gh auth token) pytest -v",
        "source .env && pytest -v",
        "docker run --env-file .env api pytest -v",
        "docker build -t env .",
        "kubectl get pods",
        "echo $MAX_TOKENS; pytest -v",
        "echo $TOKEN_FILE ${#GH_TOKEN} ${GH_TOKEN:+set}; pytest -v",
        "grep -q X .env && pytest -v",
        "env | wc -l; pytest -v",
        "printenv HOME; pytest -v",
        "echo $TOKEN | docker login --password-stdin; pytest -v",
        "grep .env setup.cfg; pytest -v",
        "grep X .env.example *; pytest -v",
        "git diff --stat .env; pytest -v",
    ],
)
def test_look_alikes_are_stored(command):
    assert store.get(hook(TEST_RUN, command).ccr_token) == TEST_RUN


def test_a_secret_file_read_twice_is_not_stored(project):
    write_trusted(project, "repeat_reads = true")
    for _ in range(2):
        assert hook(TEST_RUN, "cat .env", context="one").text == TEST_RUN
    assert store.entries() == []


def test_the_user_may_have_them_stored():
    write(None, '[[override]]\ncommand = "env"\nstore = true')
    assert hook(TEST_RUN, "env; pytest -v").ccr_token


@pytest.mark.parametrize(
    ("call", "is_secret"),
    [
        ({"tool": "grep", "path": "/srv/app/.env"}, True),
        ({"tool": "grep", "path": "C:\\Users\\dev\\.aws\\credentials"}, True),
        ({"tool": "mcp__vault__get_secret"}, True),
        ({"tool": "mcp__vault__kv_get"}, True),
        ({"tool": "mcp__cloud__getAccessToken"}, True),
        ({"tool": "grep", "path": "src/environment.py"}, False),
        ({"tool": "mcp__llm__count_tokens"}, False),
        ({"tool": "mcp__notes__search_vault"}, False),
    ],
)
def test_tools_and_their_paths(call, is_secret):
    hook(TEST_RUN, **call)
    assert (store.entries() == []) is is_secret


# Put together here, so that no scanner takes this file for a leak.
BODY = "q7Rt2LmZx9Kd4VbN" * 4
LEAKS = [
    f"-----BEGIN OPENSSH PRIVATE KEY-----\n{BODY}",
    f'"private_key": "-----BEGIN PRIVATE KEY-----\\n{BODY}"',
    f"remote: gh{'p'}_{BODY[:36]}",
    f"id=AK{'IA'}Q7RT2LMZX5KD4VBN",
    f"key: sk-{'ant'}-api03-{BODY}",
    f"Bearer eyJhbGci{BODY[:12]}.eyJ{BODY}.{BODY}",
]
TALK = [
    'HEADER = "-----BEGIN PRIVATE KEY-----"',
    "AKIAIOSFODNN7EXAMPLE",
    f"task-{BODY}",
    "postgres://postgres:postgres@localhost/test",
    ".env.example:3:DB_PASS=",
    "src/a.js:3:const a = process.env.A",
]


@pytest.mark.parametrize("line", LEAKS + TALK)
def test_output_that_holds_a_credential(line):
    result = hook(f"{TEST_RUN}{line}\n", "pytest -v")
    assert (store.entries() == [] and not result.lossy) is (line in LEAKS)


def test_the_library_stores_none_of_them_either():
    route(CompressInput(TEST_RUN, command="printenv"))
    route(CompressInput(TEST_RUN, ContentHint(source_tool="mcp__vault__get_secret")))
    route(CompressInput(TEST_RUN + LEAKS[0], command="pytest -v"))
    assert store.entries() == []
    assert route(CompressInput(TEST_RUN, command="pytest -v")).ccr_token


SECRET = BODY[:16]
LOG = [f"10:00:{n % 60:02} INFO handled /api/items/{n} in {n * 7 % 50} ms" for n in range(2000)]


def log_with(*lines):
    return "\n".join([*LOG[:900], *lines, *LOG[900:]])


@pytest.mark.parametrize("cap", [None, 1500])
def test_a_secret_line_is_in_the_view_and_its_value_is_not_in_the_store(cap):
    # It looks like the other lines, so nothing else would show it.
    lines = [f"{LOG[n]} token={SECRET}{n}" for n in range(3)]
    original = log_with(*lines)
    view = hook(original, "./serve", max_chars=cap)
    assert view.lossy and len(view.text) <= (cap or len(original) // 4)
    assert all(line in view.text for line in lines)
    assert retrieve(view.ccr_token) == log_with(*(f"{LOG[n]} token={MASK}" for n in range(3)))
    assert secrecy.keeps_off_disk(ToolCall("test", view.text))


def test_nothing_is_cut_if_the_secret_lines_cannot_all_be_shown():
    lines = [f"user {n} password={SECRET}{n}" for n in range(30)]
    view = hook(log_with(*lines), "./serve", max_chars=1500)
    assert (view.lossy, store.entries()) == (False, [])
    assert all(line in view.text for line in lines)


def test_a_lossless_view_that_moves_secrets_from_their_labels_is_still_known_to_hold_them():
    users = [{"id": n, "name": f"u{n}", "password": f"{SECRET}{n}"} for n in range(40)]
    view = hook(json.dumps(users, indent=1), "curl -s localhost/users")
    assert view.applied and store.entries() == []
    assert secrecy.holds_secret(view.text)


def test_a_secret_inside_a_tools_wrapper_is_masked():
    wrapped = json.dumps({"result": log_with(f"password: {SECRET}")})
    view = hook(wrapped, tool="mcp__logs__tail_service_logs")
    assert retrieve(view.ccr_token) == log_with(f"password: {MASK}")


def test_the_user_may_have_values_stored_too():
    write(None, '[[override]]\ncommand = "./serve"\nstore = true')
    original = log_with(f"password={SECRET}")
    assert retrieve(hook(original, "./serve").ccr_token) == original
