import json

from tests.support import hook
from tinyjuice.rules import checks, layers

LINES = [f"step {number} of the long job finished its share" for number in range(1, 61)]
OUTPUT = "\n".join(LINES) + "\n"
ALL = {"head": 0, "tail": 0}


def save(folder, name="acme", **fields):
    """Write a rule for the program `acme`."""
    rule = {"id": f"local/{name}", "family": "local", "match": {"argv0": ["acme"]}} | fields
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.json"
    path.write_text(json.dumps(rule, indent=2))
    return path


def acme(output=OUTPUT, exit_code=0):
    return hook(output, "acme run", exit_code=exit_code)


def with_line(line, at=30):
    return "\n".join([*LINES[:at], line, *LINES[at:]]) + "\n"


def problems():
    """What `verify` says of the user's and the project's rules."""
    found = []
    for files, notice in (checks.examine(folder) for folder in layers.folders(None)):
        found += [f"{file.path}: {text}" for file in files for text in file.errors + file.warnings]
        found += [notice] if notice else []
    return found
