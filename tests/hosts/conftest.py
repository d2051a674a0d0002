import os
import shutil
from pathlib import Path

import pytest

from tests.hosts.harness import claude_code

# Read at import, before the environment is scrubbed.
_DEFAULT = Path(__file__).parents[2] / ".hosts"
HOSTS_DIR = Path(os.environ.get("TINYJUICE_TEST_HOSTS") or _DEFAULT).absolute()


@pytest.fixture
def binary():
    """Finds a pinned host's program. A missing one fails the test."""

    def find(name):
        path = HOSTS_DIR / "bin" / name
        assert path.exists(), f"{name} is missing: run tests/hosts/install-hosts.sh {HOSTS_DIR}"
        return path

    return find


@pytest.fixture
def host_env(home):
    """An environment for a host: node is on PATH, and tinyjuice is not."""
    tools = home.parent / "tools"
    tools.mkdir()
    (tools / "node").symlink_to(shutil.which("node"))
    return {"PATH": f"{tools}:{os.defpath}"}


@pytest.fixture
def later_node_env():
    """The same with the pinned Node.js, for the hosts that refuse an earlier one."""
    (node,) = HOSTS_DIR.glob("node/node_modules/node-*/bin/node")
    return {"PATH": f"{node.parent}:{os.defpath}"}


@pytest.fixture
def claude(binary, home, project):
    def run(*calls, allow=("Bash",), cwd=project, **options):
        result = claude_code.run(
            binary("claude"), calls, project=cwd, home=home, allowed_tools=allow, **options
        )
        assert result.returncode == 0, result.stderr
        return result

    return run
