"""What `install` and `doctor` do for the hosts that load a plugin of ours."""

import json
import os
import runpy
import shutil

import pytest

from tests.adapters import support
from tests.support import cli_here, program
from tinyjuice.install import load
from tinyjuice.install.host import Scope, Status

KEPT = "OPENCLAW_BASH_MAX_OUTPUT_CHARS"


def said(host, status=Status.BROKEN):
    return " ".join(one.message for one in load(host).findings() if one.status is status)


@pytest.mark.unix("needs Node")
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize("host", ["opencode", "kilo", "pi", "cline", "openclaw"])
def test_a_plugin_that_cannot_load_is_broken_and_a_harmless_edit_is_not(host):
    cli_here("install", host)
    whole = (path := load(host).path(Scope.USER)).read_text()
    path.write_text(f"{whole}// mine\n")
    assert not said(host)
    path.write_text(whole[:-10])
    assert "cannot load" in said(host)


@pytest.mark.parametrize(("version", "loads"), [("1.19.5", True), ("opencode v2.2.5", False)])
def test_a_plugin_from_before_opencode_2(version, loads, home, monkeypatch):
    cli_here("install", "opencode")
    path = load("opencode").path(Scope.USER)
    path.write_text(path.read_text().replace("export default", "export const Tinyjuice ="))
    program(home / "bin/opencode", version)
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
    assert ("for OpenCode 1 alone" in said("opencode")) is not loads


def test_opencode_with_plugins_switched_off(project, monkeypatch):
    cli_here("install", "opencode")
    for listed, is_off in (["-tinyjuice"], True), (["-*"], True), (["-*", "tinyjuice"], False):
        (project / "opencode.json").write_text(json.dumps({"plugins": listed}))
        assert ("switched off" in said("opencode")) is is_off
    monkeypatch.setenv("OPENCODE_PURE", "true")
    assert "OPENCODE_PURE" in said("opencode")


@pytest.mark.parametrize(
    ("before", "flags", "after"),
    [
        (None, [], None),
        ("99000", [], None),  # as the last release left it
        ("150000", [], "150000"),
        ("98000", [], "98000"),
        ("98000", ["--no-shorter-output"], None),
        (None, ["--shorter-output"], "98000"),
        ("99000", ["--shorter-output"], "98000"),
        ("150000", ["--shorter-output"], "98000"),
        ("40000", ["--shorter-output"], "40000"),
    ],
)
def test_openclaw_keeps_less_output_only_by_the_users_choice(before, flags, after, home):
    (path := home / ".openclaw/openclaw.json").parent.mkdir()
    path.write_text(json.dumps({"env": {"vars": {KEPT: before}}} if before else {}))
    assert ("without asking" in said("openclaw")) is (before == "99000")
    printed = cli_here("install", "openclaw", *flags).stdout
    assert json.loads(path.read_text()).get("env", {}).get("vars", {}).get(KEPT) == after
    is_idle = after in (None, "150000")
    assert ("no views" in " ".join(printed.split())) is is_idle
    assert ("no views" in said("openclaw", Status.WARNING)) is is_idle
    assert not said("openclaw")


def test_hermes_keeps_one_child_until_it_dies_or_is_out_of_date(monkeypatch):
    cli_here("install", "hermes")
    plugin = runpy.run_path(str(load("hermes").home() / "plugins/tinyjuice/__init__.py"))
    payload = support.hermes()

    def has_view():
        reply = plugin["_transform"]("terminal", payload["args"], payload["result"], tool_call_id=1)
        return reply is not None

    def child():
        ((process, _),) = plugin["_idle"]
        return process

    assert has_view()
    first = child()
    assert has_view() and child() is first
    first.kill()
    first.wait()
    assert has_view() and (second := child()) is not first
    monkeypatch.setenv("TINYJUICE_PROFILE", "off")
    assert not has_view() and second.poll() is not None
    child().communicate()
