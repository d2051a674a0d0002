import ast
import re
from pathlib import Path

from tinyjuice.policies import keys


def module(functions):
    """Python of eleven lines to a function, in which no two functions share a line."""
    body = "".join(
        f"def price_{n}(basket, rate):\n    total = basket.start_{n}\n"
        + "".join(f"    total += {n} * {step}\n" for step in range(5))
        + f"    check_limit_{n}(total, rate, 'over the limit of this basket')\n"
        + f"    return total * rate + {n}\n\n\n"
        for n in range(functions)
    )
    return f'"""Prices."""\n\nimport decimal\nimport math\n\n\n{body}'.rstrip() + "\n"


def use_max():
    path = Path(keys.user_file())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text('profile = "max"\n')


def assert_outline_is_true(text, source, at_least):
    """By Python's own parser."""
    true = {node.name: node for node in ast.parse(source).body if hasattr(node, "name")}
    rows = re.findall(r"(?m)^(\d+)-(\d+) def (\w+)", text)
    assert len(rows) >= at_least
    for first, last, name in rows:
        assert (int(first), int(last)) == (true[name].lineno, true[name].end_lineno)
