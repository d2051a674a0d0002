import os

import pytest

from tinyjuice.view import audit

audit.RAISES = True


def pytest_addoption(parser):
    parser.addoption("--update-views", action="store_true", help="rewrite tests/views/*/*.view")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets an empty home, a scrubbed environment and a project folder to stand in."""
    for name in list(os.environ):
        if name not in ("PATH", "SYSTEMROOT"):
            monkeypatch.delenv(name)
    home, project = tmp_path / "home", tmp_path / "project"
    home.mkdir()
    (project / ".git").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.chdir(project)
    return home


@pytest.fixture
def project(home):
    """The root of a repository, which is also the working folder."""
    return home.parent / "project"
