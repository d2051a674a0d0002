"""Which names announce a secret, and which values could be one."""

import re
from enum import IntEnum
from functools import cache, lru_cache


class Label(IntEnum):
    NONE = 0
    # `token`, `auth`: the word has other meanings, so only a value that looks generated counts.
    WEAK = 1
    # `password`, `API_KEY`: any value counts that is not a placeholder, code or prose.
    STRONG = 2


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_PASSWORDS = (
    *("password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "wachtwoord"),
    *("contraseña", "contrasena", "senha", "пароль", "密码", "パスワード", "비밀번호"),
    *("hasło", "heslo", "lösenord", "passord", "salasana", "jelszó", "şifre", "密碼", "口令"),
)
# "Key" and "token" in other languages.
_TRANSLATED = ("schlüssel", "clave", "токен", "密钥", "令牌", "トークン")
# Every label holds one of these, in lower case.
STEMS = (
    *("pass", "pw", "secret", "token", "key", "auth", "cookie", "cred", "sess", "bearer"),
    *("sig", "jwt", "_pat", "psk", *(word for word in _PASSWORDS if "pass" not in word)),
    *_TRANSLATED,
)
_STRONG_ENDINGS = (
    *(*_PASSWORDS, "secret", "apikey", "secretkey", "accesskey", "authtoken", "authorization"),
    *(f"{owner}pass" for owner in _words("db pg ssh smtp require store key user admin root")),
)
_WEAK_ENDINGS = (
    *("token", "credential", "credentials", "secrets", "passwords", "sessid"),
    *_TRANSLATED,
)
_WEAK_WORDS = _words(
    "auth masterauth bearer jwt sessionid jsessionid sig privatekey cookie creds pat psk bindpw"
    " pass passe pw"
)
# The words that make a secret of `key`, and a sure one of `token`.
KINDS_OF_KEY = _words("api access auth private bearer session refresh secret master")
_LESSER_KINDS_OF_KEY = _words(
    "signing encryption license client account shared subscription app unseal recovery"
)
# `nextPageToken`, `CACHE_KEY` and `first_pass` are no secrets.
_OTHER_KINDS = _words(
    "page next continuation cancellation pagination public authorized cache primary foreign sort"
    " partition idempotency gpg first second render tests should must"
)
# `has_password` is a flag, and `test_reset_password` a function.
_VERBS = _words("test has is use check get validate forgot invalid")
# `SECRET_KEY_BASE` and `password_confirmation` are what their earlier words say.
_SUFFIXES = _words(
    "value string base data hash confirmation confirm b64 base64 hex plain text old new prod"
    " production staging dev test live"
)
# `TOKEN_FILE` and `SECRET_NAME` are about a secret, and are none.
ABOUT = _words(
    "file path dir name count limit budget length ttl id url uri arn type sock version host"
    " endpoint header prefix error env"
)
# Words that stand for no value, and the types, verdicts and small words that follow a label.
PLAIN_WORDS = _words(
    "none null nil true false undefined empty set unset yes no on off ok not todo tbd n/a required"
    " optional missing hidden masked filtered removed omitted include str string int bool boolean"
    " bytes any text varchar char number object unknown secretstr uint8array buffer passed failed"
    " skipped error invalid incorrect expired enabled disabled await new self this basic bearer"
    " digest negotiate the a an is are was to of for in be must your and or with if"
    " password passwd pwd pass secret token key"
)
_PLACEHOLDER = "|".join(
    (
        r"(?i:redacted|placeholder|example|sensitive|change-?me|your[-_ ]|[-_]here\b|xxxx|_xxx$)",
        r"^(?:[a-z]+[-_])*(?:test|fake|dummy|mock)(?:[-_][a-z]+)*$",
        r"\*\*\*|•••|\.\.\.|…|^[\W_]*$",
        # A template's field, or a variable.
        r"^' ?[+(]|\$\{|\$\(|\{\{|#\{|^<.*>$|^[\[({]\D*[\])}]$|^\{\d*\}$|^%\(?\w*\)?[sdvqr%]$",
        r"^\$[A-Z_]+/|^\$(?:[A-Z_\d]+|env:\w+|[a-zA-Z_>.-]+)$",
        # A path, an address or a package's version.
        r"^(?:[~.]{0,2}|[A-Z]:)[/\\][a-zA-Z._-]+[/\\][a-z._]|^(?:https?|file|arn|workspace):",
        r"^[~^]?(?:\d+:)?\d+\.\d+[.-]\d",
    )
)
_NAME_WORDS = r"[A-ZÀ-ÞŁŞ]+(?![a-zß-ÿ])\d*|[A-Z]?[^\W\dA-Z_]+\d*|\d+"
# A date, a duration, an address in memory, and a name such as `ed25519Seed`.
_MEANINGFUL = (
    r"\d{4}-\d\d-\d\d.*|(?:[\d.]+[hmnµs]{1,2})+|0x[\da-f]{1,16}|\D+\d+(?:[A-Z][a-z]{3,})+"
    # A package's version, as `dpkg` and `apt` print it after the name `passwd`.
    r"|\(?(?:\d+:)?\d+(?:\.\d+)+[-+~][a-z\d.+~-]+\)?"
)
_SHORTEST_GENERATED = 8


@cache
def escaped_passwords() -> tuple[str, ...]:
    """Those that are not ASCII, as JSON may escape them, with either case of the first letter."""
    words = {form for word in _PASSWORDS if not word.isascii() for form in (word, word.title())}
    escaped = ("".join(c if c.isascii() else f"\\u{ord(c):04x}" for c in word) for word in words)
    return tuple({word.lower() for word in escaped})


@lru_cache(maxsize=4096)
def label_of(name: str) -> Label:
    """How surely `name` announces a secret: `DB_PASSWORD`, `--api-key`, `clientSecret`."""
    is_one_word = name.isascii() and name.isalpha() and (name.isupper() or name[1:].islower())
    words = [word.lower() for word in ([name] if is_one_word else re.findall(_NAME_WORDS, name))]
    while words[1:] and (words[-1] in _SUFFIXES or words[-1].isdigit()):
        words.pop()
    if not words or words[-1] in ABOUT:
        return Label.NONE
    is_variable = name.isupper() and len(words) > 1
    label = _label_of_ending(words, is_variable)
    if is_variable and not label:
        # `GITHUB_TOKEN_CI`
        earlier = (_label_of_ending(words[:end], False) for end in range(1, len(words)))
        return min(max(earlier), Label.WEAK)
    return min(label, Label.WEAK) if words[0] in _VERBS and not is_variable else label


def _label_of_ending(words: list[str], is_variable: bool) -> Label:
    before, last = words[-2] if words[1:] else "", words[-1].rstrip("0123456789")
    if before in _OTHER_KINDS and last not in _PASSWORDS:
        return Label.NONE
    if last.endswith(_STRONG_ENDINGS) or last == "pwd" or (last in ("pass", "pw") and before):
        return Label.STRONG
    if last in ("key", "keys"):
        is_weak = is_variable or before in _LESSER_KINDS_OF_KEY
        return Label.STRONG if before in KINDS_OF_KEY else Label(is_weak)
    if last.endswith("token") and (is_variable or before in KINDS_OF_KEY):
        return Label.STRONG
    is_signature = last == "signature" and before in ("amz", "goog")
    return Label(last.endswith(_WEAK_ENDINGS) or last in _WEAK_WORDS or is_signature)


@lru_cache(maxsize=256)
def is_placeholder(value: str) -> bool:
    """A mask, a variable, a path, or a word such as `null` or `DB_PASSWORD`."""
    if len(value) < 3 or value.lower().rstrip(".,;:!?") in PLAIN_WORDS:
        return True
    if re.search(_PLACEHOLDER, value):
        return True
    # `password=new_password` passes a variable on, but `mysecretpassword` is somebody's choice.
    is_name = re.fullmatch(r"[A-Za-z_.:]+", value) and not (value.isalpha() and value.islower())
    return bool(is_name and label_of(value))


def looks_generated(value: str) -> bool:
    """Whether it is unlike any word, name or number: `q7Vx2LmZ`, but not `oauth2_client`."""
    if len(value) < _SHORTEST_GENERATED or " " in value or re.fullmatch(_MEANINGFUL, value):
        return False
    mixes = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", value))
    if mixes >= 2 or (mixes and not re.search(r"[_.:/-]", value)):
        return True
    # Random letters change case far more often than the words of a name do.
    return len(value) >= 12 and len(re.findall("[a-z][A-Z]", value)) * 5 >= len(value)


def is_secret_literal(value: str, label: Label) -> bool:
    """For a value whose two ends are known, as those of a quoted string or a table's cell are."""
    if is_placeholder(value):
        return False
    if label is Label.WEAK:
        return looks_generated(value)
    return " " not in value or any(map(looks_generated, value.split())) or is_passphrase(value)


def is_passphrase(value: str) -> bool:
    """Several words that are no sentence, unlike a form's message or a field's description."""
    return not value.endswith(".") and PLAIN_WORDS.isdisjoint(value.lower().split())
