"""Write `tinyjuice/_index.py` from what each host, compressor, format and command declares.

A hook cannot afford to import every module just to ask what it handles, so it reads the index.
`make index` runs this, and a test fails while the index is stale.
"""

import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType

INDEX = Path(__file__).parents[1] / "tinyjuice" / "_index.py"
_PURPOSE = "What each host, compressor, format and command declares. `make index` writes this file."


def _modules(package: str, *declaring: str) -> dict[str, ModuleType]:
    """The modules that have one of these names, by their `ORDER`. Those with none come last."""
    folder = import_module(f"tinyjuice.{package}").__path__
    names = sorted(module.name for module in pkgutil.iter_modules(folder))
    found = {name: import_module(f"tinyjuice.{package}.{name}") for name in names}
    kept = [name for name in names if any(hasattr(found[name], each) for each in declaring)]
    kept.sort(key=lambda name: getattr(found[name], "ORDER", float("inf")))
    return {name: found[name] for name in kept}


def _host_facts(module: ModuleType) -> tuple[object, ...]:
    """The arguments of `hosts.Host`."""
    files = Path(module.__path__[0]).glob("*_hook.py")
    shell_hook = next((file.stem.removesuffix("_hook") for file in files), None)
    optional = (getattr(module, name, ()) for name in ("SAVED_NOTICES", "READ_TOOLS", "LOG_PATHS"))
    return module.OUTPUT_KEY, *optional, shell_hook


def _compressor_facts(module: ModuleType) -> tuple[object, ...]:
    """The arguments of `compressors.table.Candidate`."""
    kinds = tuple(kind.value for kind in getattr(module, "KINDS", ()))
    return kinds, getattr(module, "MARKS", ()), getattr(module, "SWITCH", None)


def _table(name: str, value_type: str, rows: dict[str, object]) -> str:
    lines = (f"    {key!r}: {value!r},\n" for key, value in rows.items())
    return f"{name}: dict[str, {value_type}] = {{\n{''.join(lines)}}}\n"


def text() -> str:
    hosts = _modules("adapters", "OUTPUT_KEY")
    compressors = _modules("compressors", "KINDS", "MARKS")
    formats = _modules("compressors.log.formats", "claim")
    many_bytes, many_texts = "tuple[bytes, ...]", "tuple[str, ...]"
    tables = (
        _table(
            "HOSTS",
            f"tuple[bytes, {many_bytes}, {many_bytes}, {many_bytes}, str | None]",
            {name.replace("_", "-"): _host_facts(module) for name, module in hosts.items()},
        ),
        _table(
            "COMPRESSORS",
            f"tuple[{many_texts}, {many_texts}, str | None]",
            {name: _compressor_facts(module) for name, module in compressors.items()},
        ),
        _table("FORMATS", many_texts, {name: module.MARKS for name, module in formats.items()}),
        f"COMMANDS = {tuple(_modules('cli', 'register'))!r}\n",
    )
    return "\n".join((f'"""{_PURPOSE}"""\n', *tables))


if __name__ == "__main__":
    INDEX.write_text(text(), "utf-8", newline="\n")
