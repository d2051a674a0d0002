"""One small module per host, over one safe settings editor."""

from importlib import import_module

from tinyjuice import hosts
from tinyjuice.install.host import Installer


def load(name: str) -> Installer:
    installer: Installer = import_module(hosts.module_name("install", name)).INSTALLER
    return installer


def all_hosts() -> list[Installer]:
    return [load(name) for name in hosts.HOSTS]
