import os

import pytest

from tinyjuice.view import audit

audit.RAISES = True
_KEPT = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP", "TMP", "POWERSHELL_TELEMETRY_OPTOUT")


def pytest_addoption(parser):
    parser.addoption(
        "--update-views", action="store_true", help="rewrite tests/pinned_views/*/*.view"
    )


def pytest_runtest_setup(item):
    for marker in item.iter_markers("unix"):
        (reason,) = marker.args
        if os.name == "nt":
            pytest.skip(f"Unix only: {reason}")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets an empty home, a scrubbed environment and a project folder to stand in."""
    for name in list(os.environ):
        if name not in _KEPT:
            monkeypatch.delenv(name)
    home, project = tmp_path / "home", tmp_path / "project"
    home.mkdir()
    (project / ".git").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    if os.name == "nt":
        monkeypatch.setenv("USERPROFILE", str(home))
        # platformdirs asks the system for these folders, unless its own variables are set.
        for names, folder in (
            (("APPDATA", "WIN_PD_OVERRIDE_APPDATA"), "Roaming"),
            (("LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), "Local"),
        ):
            for name in names:
                monkeypatch.setenv(name, str(home / "AppData" / folder))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.chdir(project)
    return home


@pytest.fixture
def project(home):
    """The root of a repository, which is also the working folder."""
    return home.parent / "project"


@pytest.fixture
def user(home):
    return home / ".config" / "tinyjuice" / "rules"


@pytest.fixture
def local(project):
    return project / ".tinyjuice" / "rules"
