"""Secrets that are known by their place: in an address, after a short option, in a manifest."""

import re
from collections.abc import Iterator

from tinyjuice.base.text import Haystack
from tinyjuice.policies.secrecy import values
from tinyjuice.policies.secrecy.labels import is_placeholder, looks_generated
from tinyjuice.policies.secrecy.values import NOT_STRING_END, Span, places

_IN_WORD = rf"(?:{NOT_STRING_END}\S)"
_WORD = rf"""(?:'([^'\n]{{1,200}})'|"([^"\n]{{1,200}})"|([^\s'"-]{_IN_WORD}{{0,200}}))"""
# For each program, the short option that takes a password, as a trace of its command shows it.
_OPTIONS = {
    **dict.fromkeys(("mysql", "mariadb"), "-p"),
    **dict.fromkeys(("sshpass", " login ", "mongo"), "-p ?"),
    **dict.fromkeys(("sqlcmd", "zip "), "-P ?"),
    "curl ": r"""(?:-[a-zA-Z]{0,4}u|--user)[ =]?['"]?[^\s:]{0,80}:""",
    "redis-cli": "-a ",
    "ldap": "-w ",
    "smbclient": r"-U ?[^\s%]{1,80}%",
}
# Each pattern starts with its sign, and the group that matches is the password.
_PATTERNS = {
    **{
        sign: rf"{sign}(?:[^\n|;&]{{0,200}}? )??(?<= ){option}{_WORD}"
        for sign, option in _OPTIONS.items()
    },
    "identified ": rf"identified (?:with \w{{1,40}} )?by (?=['\"]){_WORD}",
    "convertto-securestring ": rf"convertto-securestring (?:-\w+ ){{0,3}}(?=['\"]){_WORD}",
    "vault login ": rf"vault login (\w(?:(?!=){_IN_WORD}){{8,200}}+)(?!=)",
    "jdbc:oracle": r"jdbc:oracle:\w{1,9}:\w{1,80}/(\S{1,200})@",
}
# A password may hold any sign, so it goes on to the last `@` before a host.
_ADDRESS = r""":(?://|\\/\\/)([^\s:/@"'<>]{0,200}+)(?::(?!\d{1,5}/)([^\s"]{1,200}))?@(?=[\w\[])"""
_COOKIE = r'"value": ?"([^"\n]{1,4096}+)",\s*"domain"'
_GO_ADDRESS = r"([\w.-]{1,80}+):(\S{1,200})@$"
# A user's name of this length, with no password, is a token.
_TOKEN_CHARS = 20


def placed(text: str, lowered: Haystack) -> Iterator[Span]:
    yield from _in_addresses(text)
    yield from _after_signs(text, lowered)
    yield from _in_cookie_jars(text)
    yield from _in_kubernetes_secrets(text)


def _in_addresses(text: str) -> Iterator[Span]:
    if "@" not in text:
        return
    for found in re.finditer(_ADDRESS, text) if "://" in text or ":\\/" in text else ():
        user, password = found.groups()
        if password is None:
            if len(user) >= _TOKEN_CHARS and looks_generated(user):
                yield found.span(1)
        elif password != user and not is_placeholder(password):
            yield found.span(2)
    for at in places(text, "@tcp("):
        dsn = re.compile(_GO_ADDRESS).search(text, max(at - 100, 0), at + 1)
        if dsn and dsn[1] != dsn[2] and not is_placeholder(dsn[2]):
            yield dsn.span(2)


def _after_signs(text: str, lowered: Haystack) -> Iterator[Span]:
    for sign, pattern in _PATTERNS.items():
        for at in places(lowered.text, sign) if sign in lowered else ():
            # Most mentions of a program give it no option, and then nothing is compiled.
            if sign in _OPTIONS and " -" not in text[at : at + 200].partition("\n")[0]:
                continue
            found = re.compile(pattern, 0 if sign in _OPTIONS else re.IGNORECASE).match(text, at)
            if found and found.lastindex:
                value = found[found.lastindex].rstrip("'\"")
                # `-p 3306:3306` publishes a port.
                if not (is_placeholder(value) or re.fullmatch(r"[\d.]+:[\d:]+", value)):
                    yield found.span(found.lastindex)


def _in_cookie_jars(text: str) -> Iterator[Span]:
    """A browser's cookies as JSON, whatever they are called."""
    for found in re.finditer(_COOKIE, text) if '"domain"' in text else ():
        if looks_generated(found[1]):
            yield found.span(1)


def _in_kubernetes_secrets(text: str) -> Iterator[Span]:
    """Whatever its keys are called, all the data of a manifest with `kind: Secret` is secret."""
    done = 0
    for at in places(text, "kind: Secret"):
        if at >= done:
            start = max(text.rfind("apiVersion:", done, at), done)
            done = end if (end := text.find("apiVersion:", at)) >= 0 else len(text)
            for key in re.compile(r"(?m)^( *)(?:stringD|d)ata:\r?\n").finditer(text, start, done):
                yield from values.nested(text, key.end(), key[1], is_scalar=True)
