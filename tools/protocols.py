"""Print a program that assigns each indexed module to its Protocol, for mypy to check."""

from tinyjuice import _index, adapters, compressors, install
from tinyjuice.base import hosts
from tinyjuice.compressors import table
from tinyjuice.compressors.log import formats
from tinyjuice.reports import transcripts

SHELL_HOOKS = [f"{name}-{host.shell_hook}" for name, host in hosts.HOSTS.items() if host.shell_hook]
MODULES = {
    formats.Format: [f"{formats.__name__}.{name}" for name in _index.FORMATS],
    table.Compressor: [f"{compressors.__name__}.{name}" for name in _index.COMPRESSORS],
    transcripts.Transcripts: [module.__name__ for module in transcripts.readers().values()],
    adapters.HostFolder: [adapters.folder_of(name).__name__ for name in hosts.HOSTS],
    adapters.Adapter: [hosts.hook_module(name) for name in hosts.HOSTS],
    adapters.ShellAdapter: [hosts.hook_module(hook) for hook in SHELL_HOOKS],
    install.InstallModule: [hosts.module_name(name, "install") for name in hosts.HOSTS],
}

for protocol, modules in MODULES.items():
    print(f"import {protocol.__module__}")
    for module in modules:
        print(f"import {module}")
        print(f"{module.replace('.', '_')}: {protocol.__module__}.{protocol.__name__} = {module}")
