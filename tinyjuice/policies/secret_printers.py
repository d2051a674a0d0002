"""Commands whose job is to print secrets. By default their output is never stored."""

from tinyjuice.policies import reach, readers
from tinyjuice.policies.words import input_files, is_script, is_silenced, program_of
from tinyjuice.shell.lexer import Simple

_KUBECTL = "get secret, get secrets, create token, config view, whoami -t"
# For each program, the sets of words that make it print one, in any order.
_PRINTING_WORDS = {
    "kubectl": _KUBECTL,
    "oc": _KUBECTL,
    "helm": "get values",
    "gh": "auth token, auth --show-token, auth -t",
    "glab": "auth --show-token, auth -t",
    "git": "credential fill",
    "aws": "get-secret-value, batch-get-secret-value, --with-decryption, get-session-token,"
    " assume-role, get-login-password, export-credentials, configure get, create-access-key,"
    " get-token, get-authorization-token",
    "gcloud": "print-access-token, print-identity-token, secrets access",
    "az": "get-access-token, secret show, keys list, create-for-rbac",
    "vault": "read, kv get, token, login",
    "op": "read, item get, inject",
    "bw": "get, list items, unlock",
    "pass": "show",
    "gopass": "show",
    "security": "find-generic-password, find-internet-password, dump-keychain",
    "secret-tool": "lookup, search",
    "sops": "-d, --decrypt, decrypt",
    "gpg": "-d, --decrypt, --export-secret-keys",
    "age": "-d, --decrypt",
    "ansible-vault": "view",
    "doppler": "secrets",
    "infisical": "secrets, export",
    "heroku": "config, config:get, auth:token",
    "fly": "auth token, tokens create",
    "flyctl": "auth token, tokens create",
    "npm": "token create",
    "terraform": "output -json, output -raw, state pull",
    "pulumi": "--show-secrets",
    "systemctl": "show-environment",
}
_SECRET_NAMES = ("TOKEN", "SECRET", "PASSWORD", "API_KEY", "PRIVATE_KEY")
_SECRET_FILES = (
    *("/.env", "/.netrc", "/.npmrc", "/.pypirc", "/.pgpass", "/.git-credentials"),
    *("/.aws/credentials", "/.kube/config", "/id_rsa", "/id_ecdsa", "/id_ed25519"),
)


def prints_secrets(command: str) -> bool:
    reached = reach.of(command)
    shown = [pipeline for pipeline in reached.pipelines if not is_silenced(pipeline[-1])]
    return any(_prints_secrets(stage) for pipeline in shown for stage in pipeline) or any(
        map(_lists_variables, reached.typed)
    )


def _lists_variables(stage: Simple) -> bool:
    if stage.typed_name == "set":
        return len(stage.argv) == 1 and not is_silenced(stage)
    is_builtin = stage.typed_name in ("export", "declare", "typeset")
    has_only_options = all(word.startswith("-") for word in stage.argv[1:])
    return is_builtin and (has_only_options or "-p" in stage.argv) and not is_silenced(stage)


def _prints_secrets(stage: Simple) -> bool:
    program, words = program_of(stage), stage.argv[1:]
    # `env COMMAND` was unwrapped, so this one has no command.
    if program in ("env", "printenv"):
        return not is_script(stage.typed_name)
    if program in ("echo", "printf"):
        return any("$" in word and name in word for word in words for name in _SECRET_NAMES)
    named = (*words, *input_files(stage))
    if any(path.startswith("/proc/") and path.endswith("/environ") for path in named):
        return True
    # Other programs are given such files to use, not to show: `docker run --env-file .env`.
    shown = named if program in ("grep", "egrep", "rg") else readers.files_printed(stage, None)
    if any(map(_is_secret_file, shown)):
        return True
    if program not in _PRINTING_WORDS:
        return False
    # `get secret/db`, `get pods,secrets`
    given = {part.partition("/")[0] for word in words for part in word.split(",")}
    return any(given.issuperset(each.split()) for each in _PRINTING_WORDS[program].split(","))


def _is_secret_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    is_dotenv = name.startswith(".env.") and not name.endswith(("example", "sample", "template"))
    return is_dotenv or f"/{path}".endswith(_SECRET_FILES)
