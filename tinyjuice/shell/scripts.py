"""Which script a command runs, however it is started."""

from tinyjuice.shell import options
from tinyjuice.shell.programs import Role
from tinyjuice.shell.stage import Simple

# Programs, other than shells and interpreters, whose first operand is a file to run.
_LAUNCHERS = """source . tsx ts-node vite-node zx rscript lua luajit julia elixir java swift go dart
    pwsh powershell"""
# With one of these, the code is in the command itself or in a module, and operands are its data.
_INLINE = {Role.SHELL: ("-c", "-s", "-n"), Role.INTERPRETER: ("-e", "-E", "--eval", "--print")}


def started_by(stage: Simple) -> tuple[str, ...]:
    """The script and its arguments in `sh x.sh a`, `python -u x.py a` or `source x.sh a`.

    Empty if the stage, whose wrappers are already dropped, hands no file to such a program.
    """
    if stage.role not in _INLINE and stage.name not in _LAUNCHERS.split():
        return ()
    words = [f"-{word[1:]}" if word[:1] == "+" else word for word in stage.argv[1:]]
    if words[:1] == ["run"] and stage.name in ("deno", "bun", "go", "dart"):
        words = words[1:]
    elif stage.name == "go":
        return ()
    given = options.parse(words, stage.facts.values, leading=True)
    if given.has(*(("-c",) if stage.name == "python" else _INLINE.get(stage.role, ()))):
        return ()
    if given.operands:
        return stage.argv[-len(given.operands) :]
    return tuple(stage.input_files[:1])
