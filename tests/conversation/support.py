"""Conversations in Anthropic's format, built from a few steps."""

import re

import tinyjuice


def source(name, functions=60):
    """A file too long to be kept on the chance of an edit."""
    body = "    total = sum(row.price for row in rows if row.is_valid)\n    return total\n\n" * 8
    return "".join(f"def {name}_step_{n}(rows):\n{body}" for n in range(functions))


def log(name, lines=80):
    return "".join(f"{name}: copied part {n} of the archive\n" for n in range(lines))


def read(path, text=None, **arguments):
    return "Read", {"file_path": path, **arguments}, text or source(re.sub(r"\W", "_", path))


def run(command, output=None, is_error=False):
    return "Bash", {"command": command}, output or log(command.split()[0]), is_error


def write(path, content):
    return "Write", {"file_path": path, "content": content}, "Written."


def edit(path, old="a", new="b"):
    return "Edit", {"file_path": path, "old_string": old, "new_string": new}, "Edited."


def turns(*steps, first=0):
    """A step is (tool, arguments, result[, is_error]), a list of parallel ones, or a prompt."""
    messages = []
    for number, step in enumerate(steps, first):
        if isinstance(step, str):
            messages += [
                {"role": "assistant", "content": "Done."},
                {"role": "user", "content": step},
            ]
            continue
        uses, results = [], []
        for index, (tool, arguments, result, *failed) in enumerate(
            step if isinstance(step, list) else [step]
        ):
            id = f"toolu_{number}_{index}"
            uses.append({"type": "tool_use", "id": id, "name": tool, "input": arguments})
            results.append({"type": "tool_result", "tool_use_id": id, "content": result})
            results[-1] |= {"is_error": True} if any(failed) else {}
        messages += [{"role": "assistant", "content": uses}, {"role": "user", "content": results}]
    return messages


def conversation(*steps, then=()):
    """`steps` are old. `then` are the last turns."""
    last = then or (run("pwd", "/shop"), run("whoami", "dev"))
    return [{"role": "user", "content": "Fix the shop."}, *turns(*steps, "Go on.", *last)]


def blocks(messages, kind):
    lists = (message["content"] for message in messages if isinstance(message["content"], list))
    return [block for content in lists for block in content if block["type"] == kind]


def results(messages):
    return [block["content"] for block in blocks(messages, "tool_result")]


def aged_results(*steps, then=(), **options):
    return results(tinyjuice.age(conversation(*steps, then=then), **options))


def is_stub(result):
    return isinstance(result, str) and result.startswith("[aged out: ")


def token_of(stub):
    return re.search(r"\d{15}", stub)[0]


def original_of(stub):
    return tinyjuice.retrieve(token_of(stub))
