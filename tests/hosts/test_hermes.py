import json

from tests.hosts.common import (
    assert_is_original,
    assert_is_view,
    assert_not_quoted_with_authority,
    succeed,
    suite,
)
from tests.hosts.harness import chat, hermes
from tests.support import cli


def test_from_install_to_uninstall(binary, home, project):
    succeed("install", "hermes")
    assert "hermes plugins enable tinyjuice" in cli("doctor").stdout
    enabling = hermes.enable(binary("hermes"), "tinyjuice", home=home, cwd=project)
    assert enabling.returncode == 0, enabling.stderr
    assert "hermes: the hook" in succeed("doctor")
    script = f"from hermes_tools import terminal\nprint(terminal({suite(project)!r})['output'])"
    calls = [
        hermes.shell(suite(project, exit_code=3)),
        hermes.shell("@ID@"),
        hermes.shell(suite(project, tests=5000)),
        ("execute_code", {"code": script}),
    ]
    result = hermes.run(binary("hermes"), calls, home=home, cwd=project)
    assert result.returncode == 0, result.stderr

    view, original, cut, in_script = map(json.loads, chat.texts(result, "tool"))
    assert_is_view(view["output"])
    assert_not_quoted_with_authority(result)
    assert view["exit_code"] == 3
    assert_is_original(original["output"])
    assert "OUTPUT TRUNCATED" in cut["output"] and "[compact view]" in cut["output"]
    assert "1 failed, 4999 passed" in cut["output"]
    assert_is_original(in_script["output"])

    succeed("uninstall", "hermes")
    assert not list(home.glob(".hermes/plugins/tinyjuice/*.*"))
