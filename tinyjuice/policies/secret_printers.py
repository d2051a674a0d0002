"""Commands whose job is to print secrets. By default their output is never stored."""

from tinyjuice.shell import reach, readers
from tinyjuice.shell.programs import Role
from tinyjuice.shell.stage import Simple

_SECRET_NAMES = ("TOKEN", "SECRET", "PASSWORD", "API_KEY", "PRIVATE_KEY")
_SECRET_FILES = (
    *("/.env", "/.netrc", "/.npmrc", "/.pypirc", "/.pgpass", "/.git-credentials"),
    *("/.aws/credentials", "/.kube/config", "/id_rsa", "/id_ecdsa", "/id_ed25519"),
)


def prints_secrets(command: str) -> bool:
    reached = reach.of(command)
    shown = [pipeline for pipeline in reached.pipelines if not pipeline[-1].is_silenced]
    return any(_prints_secrets(stage) for pipeline in shown for stage in pipeline) or any(
        map(_lists_variables, reached.typed)
    )


def _lists_variables(stage: Simple) -> bool:
    if stage.typed_name == "set":
        return len(stage.argv) == 1 and not stage.is_silenced
    is_builtin = stage.typed_name in ("export", "declare", "typeset")
    has_only_options = all(word.startswith("-") for word in stage.argv[1:])
    return is_builtin and (has_only_options or "-p" in stage.argv) and not stage.is_silenced


def _prints_secrets(stage: Simple) -> bool:
    program, words = stage.name, stage.argv[1:]
    # `env COMMAND` was unwrapped, so this one has no command.
    if program in ("env", "printenv"):
        return not stage.is_script
    if stage.role is Role.ECHO:
        return any("$" in word and name in word for word in words for name in _SECRET_NAMES)
    named = (*words, *stage.input_files)
    if any(path.startswith("/proc/") and path.endswith("/environ") for path in named):
        return True
    # Other programs are given such files to use, not to show: `docker run --env-file .env`.
    shown = named if stage.is_search else readers.files_printed(stage, None)
    if any(map(_is_secret_file, shown)):
        return True
    if not stage.facts.secrets_with:
        return False
    # `get secret/db`, `get pods,secrets`
    given = {part.partition("/")[0] for word in words for part in word.split(",")}
    return any(given.issuperset(each.split()) for each in stage.facts.secrets_with.split(","))


def _is_secret_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    is_dotenv = name.startswith(".env.") and not name.endswith(("example", "sample", "template"))
    return is_dotenv or f"/{path}".endswith(_SECRET_FILES)
