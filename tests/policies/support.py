"""Policy files to stand under, and output to try them on."""

from pathlib import Path

from tests.support import call_of
from tinyjuice import policies
from tinyjuice.policies import keys, policy_file
from tinyjuice.policies.verdict import Compact
from tinyjuice.storage import trust

TEST_RUN = "".join(
    [
        "============================= test session starts ==============================\n",
        *(f"tests/test_api.py::test_case_{n} PASSED [{n // 3:3}%]\n" for n in range(300)),
        "tests/test_api.py::test_refund FAILED [100%]\n",
        "======================== 1 failed, 300 passed in 1.20s =========================\n",
    ]
)
LISTING = "".join(
    f"./services/billing/internal/handlers/v{n % 3}/endpoint_{n}.go\n" for n in range(150)
)


def write(folder, text):
    """Save a repository's policy in `folder`, or the user's if that is None."""
    path = Path(keys.user_file() if folder is None else keys.project_file(str(folder)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def write_trusted(folder, text):
    path = write(folder, text)
    file = policy_file.load(str(path), is_users=False)
    trust.grant(str(folder), file.digest)
    return path


def decide(command=None, **fields):
    return policies.decide(call_of("", command, **fields))


def reason(command=None, **fields):
    return decide(command, **fields).reason


def raw_reason(command=None, **fields):
    verdict = decide(command, **fields)
    return None if isinstance(verdict, Compact) else verdict.reason
