"""Names of files and tools that stand for secrets."""

from tinyjuice.base.call import words_of
from tinyjuice.policies.secrecy.labels import KINDS_OF_KEY

_FILES = (
    *(".env", ".envrc", ".dev.vars", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass"),
    *(".my.cnf", ".git-credentials", ".htpasswd", ".vault-token", ".terraformrc", ".s3cfg"),
    *("credentials", "credentials.json", ".credentials.json", "credentials.toml", "kubeconfig"),
    *("secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml"),
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"),
)
_ENDINGS = (
    *(".env", ".key", ".p12", ".pfx", ".tfstate", ".tfstate.backup", ".tfvars", ".tfvars.json"),
    *("/.kube/config", "/.docker/config.json", "/gh/hosts.yml", "/etc/shadow"),
    "/application_default_credentials.json",
)
# The path of each of these files holds one of these, whichever slash it is written with.
FILE_MARKS = (*{name.rpartition("/")[2]: 0 for name in (*_FILES, *_ENDINGS)}, "/run/secrets/")
# A search of one of these folders goes through their secrets.
_FOLDERS = ("/.aws", "/.ssh", "/.kube", "/.gnupg", "/run/secrets")
_SAMPLES = ("example", "sample", "template", "dist")

_SECRET_WORDS = frozenset(("secret", "secrets", "credential", "credentials", "password"))
_VAULTS = frozenset(("vault", "1password", "bitwarden", "keychain", "keyvault", "secretsmanager"))


def is_secret_file(path: str) -> bool:
    path = f"/{path}".lower().replace("\\", "/")
    name = path.rpartition("/")[2]
    if name.endswith(_SAMPLES):
        return False
    is_listed = name in _FILES or name.startswith((".env.", ".env-")) or path.endswith(_ENDINGS)
    return is_listed or "/run/secrets/" in path or (path[:7], name) == ("//proc/", "environ")


def is_secret_path(path: str) -> bool:
    """Also true of a glob that could stand for such a file, as `.env*` does."""
    path = f"/{path}".lower().replace("\\", "/").rstrip("/")
    if "{" in path:
        before, _, rest = path.partition("{")
        choices, _, after = rest.partition("}")
        after = after.replace("{", "")
        return any(is_secret_path(before + each + after) for each in choices.split(",")[:20])
    folder, _, name = path.rpartition("/")
    if is_secret_file(path[1:]) or path.endswith(_FOLDERS):
        return True
    if name.endswith(_SAMPLES) or not any(sign in name for sign in "*?["):
        return False
    from fnmatch import fnmatchcase

    # `*` and `*.json` could match such a file too, but are too common to count.
    is_aimed = not name.startswith("*") or "env" in name
    return folder.endswith(_FOLDERS) or (is_aimed and any(fnmatchcase(f, name) for f in _FILES))


def is_secret_tool(tool: str) -> bool:
    server, _, name = tool.rpartition("__")
    words = words_of(name)
    gives_key = words & KINDS_OF_KEY and words & {"key", "keys", "token", "tokens"}
    gives_variables = words & {"env", "environment"} and words & {"get", "vars", "variables"}
    # Some hosts join the server's name to the tool's with a single sign.
    is_vault = words_of(server or name.replace("-", "_").partition("_")[0]) & _VAULTS
    return bool(
        words & _SECRET_WORDS or gives_key or gives_variables or is_vault or name == "printenv"
    )
