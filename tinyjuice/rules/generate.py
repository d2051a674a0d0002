"""`python -m tinyjuice.rules.generate` rewrites the shipped JSON Schema and the built-in index."""

import json
import os
import sys

from tinyjuice.rules import checks, layers, schema

SCHEMA = os.path.join(layers.HERE, "rule.schema.json")


def schema_text() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | schema.Rule.model_json_schema(), indent=2) + "\n"


def index_text() -> str:
    """One line for each rule. Raises ValueError for one that is invalid or in the wrong file."""
    rows = []
    for file in checks.read_rules(layers.Folder(layers.BUILT_IN, layers.BUILT_IN_FOLDER)):
        if complaints := file.errors + file.warnings:
            raise ValueError(f"{file.path}: {complaints[0]}")
        if file.path != os.path.join(layers.BUILT_IN_FOLDER, *f"{file.id}.json".split("/")):
            raise ValueError(f"{file.path}: id: a built-in rule's file is named after its id")
        rows.append(json.dumps(layers.index_row(file.data)))
    return "[\n" + ",\n".join(rows) + "\n]\n"


def main() -> None:
    try:
        texts = {SCHEMA: schema_text(), layers.INDEX: index_text()}
    except ValueError as error:
        sys.exit(str(error))
    for path, text in texts.items():
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)


if __name__ == "__main__":
    main()
