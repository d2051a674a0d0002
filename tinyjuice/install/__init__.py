"""Editing hosts' settings, and `doctor`. What is true of one host is in its own folder."""

from importlib import import_module
from typing import Protocol

from tinyjuice.base import hosts
from tinyjuice.install.installer import Installer


class InstallModule(Protocol):
    """What `adapters/HOST/install.py` provides."""

    @property
    def INSTALLER(self) -> Installer: ...


def load(name: str) -> Installer:
    module: InstallModule = import_module(hosts.module_name(name, "install"))
    return module.INSTALLER


def all_hosts() -> list[Installer]:
    return [load(name) for name in hosts.HOSTS]
