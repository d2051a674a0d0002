"""One small module per host, over one safe settings editor."""

from importlib import import_module

from tinyjuice import hosts
from tinyjuice.install.host import Installer
from tinyjuice.reports.transcripts import Transcripts


def load(name: str) -> Installer:
    installer: Installer = import_module(hosts.module_name("install", name)).INSTALLER
    return installer


def all_hosts() -> list[Installer]:
    return [load(name) for name in hosts.HOSTS]


def transcript_readers() -> dict[str, Transcripts]:
    return {host.name: host.transcripts for host in all_hosts() if host.transcripts}
