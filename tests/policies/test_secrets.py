import pytest

from tests.policies.support import TEST_RUN, decide, write
from tests.support import hook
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
    ],
)
def test_secrets_are_neither_stored_nor_cut(command):
    result = hook(TEST_RUN, command, context="one")
    assert (result.lossy, result.ccr_token, store.entries()) == (False, None, [])
    assert not decide(command).plan.options.ccr_enabled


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
    ],
)
def test_look_alikes_are_stored(command):
    assert store.get(hook(TEST_RUN, command).ccr_token) == TEST_RUN


def test_a_secret_file_read_twice_is_not_stored(project):
    write(project, "repeat_reads = true")
    for _ in range(2):
        assert hook(TEST_RUN, "cat .env", context="one").text == TEST_RUN
    assert store.entries() == []


def test_the_user_may_have_them_stored():
    write(None, '[[override]]\ncommand = "env"\nstore = true')
    assert hook(TEST_RUN, "env; pytest -v").ccr_token
