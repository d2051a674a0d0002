"""Write the inputs of the pinned views as a set for score.py and needles.py.

python -m benchmarks.pinned_set SET.jsonl.gz
"""

import gzip
import json
import sys

from tests.pinned_views import cases

# needles.py plants nothing in these groups, whose lines are pieces of documents.
GROUPS = {"reads": "exact", "listing": "inventory"}
# Cases that were made to show one fault, or that need a policy or earlier calls.
LEFT_OUT = ("audit", "margins", "references", "code")


def rows():
    for case in cases.all_cases():
        folder, call = case.name.partition("/")[0], case.call
        if folder not in LEFT_OUT and not (case.env or case.after):
            fields = ("tool", "command", "exit_code", "output", "path", "query", "max_chars")
            request = {
                key: value
                for key, value in (vars(call) | vars(call.reader)).items()
                if key in fields
            }
            group = GROUPS.get(folder, folder)
            yield request | {"id": case.name, "group": group, "must_keep": case.must_keep}


if __name__ == "__main__":
    with gzip.open(sys.argv[1], "wt") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows())
