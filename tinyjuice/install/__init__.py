"""One small module per host, over one safe settings editor."""

from importlib import import_module
from typing import Protocol

from tinyjuice import hosts
from tinyjuice.install.host import Installer
from tinyjuice.reports.transcripts import Transcripts


class InstallModule(Protocol):
    """What `install/NAME.py` provides."""

    INSTALLER: Installer


def load(name: str) -> Installer:
    module: InstallModule = import_module(hosts.module_name(name, "install"))
    return module.INSTALLER


def all_hosts() -> list[Installer]:
    return [load(name) for name in hosts.HOSTS]


def transcript_readers() -> dict[str, Transcripts]:
    return {host.name: host.transcripts for host in all_hosts() if host.transcripts}
