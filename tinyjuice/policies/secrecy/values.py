"""Finds the value that follows a label such as `password`, in whatever notation.

Labels are found by substring search. Every pattern is then tried at that one place, and looks a
bounded way ahead until it has a secret. So the time is linear, and a text without a label compiles
next to nothing.
"""

import re
from collections.abc import Iterator

from tinyjuice.base.text import Haystack
from tinyjuice.policies.secrecy import labels
from tinyjuice.policies.secrecy.labels import Label, is_placeholder, label_of, looks_generated

# The start and the stop of a slice of the text.
Span = tuple[int, int]

_NAME_CHARS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_LONGEST_NAME = 80
# A value is judged by this much of its start, and a label by this much of the line before it.
_JUDGED_CHARS = 200
_MOST_NESTED_LINES = 200

# Inside a JSON string, a quote is escaped.
_QUOTE = r"""(?:\\{0,3}["'`]|&quot;)"""
# So is a change of colour, which is then still in the text.
_COLOUR = r"(?:\\{1,2}(?:u001b|x1b|033|e)\[[\d;]{0,20}m){0,4}+"
_LINK = "(?:for|is|of|to|für|pour|para|de|для)"
_SEPARATOR = (
    rf"(?P<closing>{_QUOTE})?{_COLOUR}(?:\]|\*\*)?(?:"
    # `=`, `:` and their kin, after any type (`: str =`), row of dots or snapshot's `[ref=e4]`.
    r"(?P<sign>(?:: ?[\w\[\]|&]{1,20} (?==)|(?: \[[\w=]{1,20}\]){1,4})?[ \t.]{0,60}+"
    r"(?::=|=>|->(?= )|=(?![=~])|:(?!:)|%3D|;s:\d+:|[：＝])(?:\*\*(?= ))?)"
    r'|(?P<tag>(?: [\w:]{1,40}="[^"\n]{0,80}"){0,5}>\s{0,80}(?:<!\[CDATA\[)?)'
    # `setPassword("x")`, `["--password", "x"]`
    rf"|(?P<argument>[,(] ?(?=(?:[bu]|<<)?{_QUOTE}))"
    # The next item of a list that has one on each line.
    r"|(?P<item>,?\r?\n {1,80}+(?:- )?)"
    # `password for root@localhost: x`, `token is x`, `password.....x`
    rf"|(?P<words> (?:{_LINK} (?:[^\s:]{{1,60}} ){{0,4}}?[^\s:]{{1,60}}:|\d:|is:?|was|set to) "
    r"|\.{4,80}+"
    # A sentence that announces a word on a line of its own.
    rf"| {_LINK}\b[^\n]{{0,120}}(?<=:)\r?\n\s{{0,20}}+(?=\S{{8,200}}+\r?\n))"
    r"|(?P<cell> {0,60}+[|│]|</t[hd]>\s{0,80}<td[^>]{0,80}>)"
    rf"|(?=[ \t])){_COLOUR}[ \t]{{0,200}}+{_COLOUR}"
)
# The label is itself the value of a field, as in Kubernetes' `name: DB_PASSWORD`.
_NAME_FIELD = rf"(?i)(?:name|key|type){_QUOTE}? *[:=>] *{_QUOTE}?(?:[\w/-]*/)?$"
_VALUE_FIRST = r'(?i)(?:\{\s*"value": ?|- value: )("[^"\n]*",|[^\n]+\n)\s*"?(?:name|key)"?: ?"?$'
_TO_VALUE_FIELD = (
    # A part of a form has its value after a blank line.
    r'(?i)"\r?\n\r?\n(?=[^\n]+\n--)|'
    r"(?:</\w+>)?(?:(?!name|key|\})[\s\S]){1,120}?(?<![a-z.])"
    rf"(?:parameter_?)?(?:value|(?<=<)string){_QUOTE}? *(?:[:=] *|>)"
)
_OPENING = (
    # How YAML, Rust, pydantic, PHP's `var_dump`, Go and Erlang say that a string follows.
    r"(?:!!\w+ |\s{0,40}string\(\d+\) |(?:(?:Some|Secret\w*|\w+\.String)\(|\[\]string\{|<<"
    r"|\(\*?string\)[ (\w=)]{1,40})(?=[\"']))?"
    rf"(?:\[\s{{0,40}}(?={_QUOTE}|Bearer |Basic |(?=[a-zA-Z]{{0,20}}\d)\w{{12,200}}\])"
    rf"|[bur](?=[\"']))?(?P<quote>{_QUOTE})?"
    r"(?:(?i:bearer|basic|token|digest|negotiate|ntlm|apikey|bot) +(?=\S))?"
)
# How far a value without quotes goes. Masking too much costs nothing, since the view has the line.
NOT_STRING_END = r"""(?!\\+[rn"]|["'](?:[\s,\]})]|$))"""
_TO_LINE_END = r"[^\r\n]*+"
_TO_CLOSING_TAG = rf"(?:{NOT_STRING_END}(?!\]\]>|</)[^\r\n])*+"
_TO_STRING_END = rf"(?:{NOT_STRING_END}[^\r\n])*+"
_TO_SEMICOLON = rf"\{{[^}}\n]{{0,200}}\}}|(?:{NOT_STRING_END}[^;\r\n])*+"
_TO_SPACE = rf'(?:{NOT_STRING_END}(?!&\w+=|,"|</)\S)*+'

# A call, a subscript, a generic type, a struct or a member.
_EXPRESSION = r"[&*!:@]*[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[\w$]+)*!?(?:[(\[<{]|=>|\.[a-z]\D*$)"
# Cloudflare, AWS's load balancers and analytics set these on any visitor. They log nobody in.
_HARMLESS_COOKIES = ("__cf_bm", "_cfuvid", "__cflb", "AWSALB", "_ga", "_gid")
_SOURCE_LINE = (
    r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|swift|c|cpp|h)[:-]\d|\b(?:const|let|var|def) "
)


def labelled(text: str, lowered: Haystack) -> Iterator[Span]:
    for stem in labels.STEMS:
        at = lowered.find(stem)
        while at >= 0:
            start, end = _name_around(text, at, at + len(stem))
            is_bare_key = stem == "key" and end - start == len(stem)
            label = _label_of_key(lowered.text, start) if is_bare_key else label_of(text[start:end])
            for span in _Site(text, start, end).secrets(label) if label else ():
                end = max(end, span[1])
                yield span
            # A name that is no label, such as `PASSED`, may be on every line: skip its copies.
            same, lead = ("", 0) if label else _with_borders(text, start, end, is_bare_key)
            offset, at = at - start + lead, lowered.text.find(stem, end)
            while same and at >= offset and text.startswith(same, at - offset):
                at = lowered.text.find(stem, at - offset + len(same) - 1)


def escaped_labels(text: str, lowered: Haystack) -> Iterator[Span]:
    """JSON often has a label in another alphabet as escapes: `"\\u5bc6\\u7801": "x"`."""
    for word in labels.escaped_passwords() if "\\u" in text else ():
        for at in places(lowered.text, word) if word in lowered else ():
            yield from _Site(text, at, at + len(word)).secrets(Label.STRONG)


def _with_borders(text: str, start: int, end: int, takes_word: bool) -> tuple[str, int]:
    """A name with all that decides its label, or "", and how much of that stands before it."""
    before = text[max(start - _LONGEST_NAME, 0) : start]
    first = before.rfind(" ", 0, -1) if takes_word else len(before) - 1
    whole = before[first:] + text[start : end + 1]
    is_bordered = first >= 0 and whole[0] not in _NAME_CHARS and whole[-1] not in _NAME_CHARS
    return whole if is_bordered else "", len(before) - first


def _label_of_key(lowered: str, at: int) -> Label:
    """The word alone names a secret only in an address, or after another: `API key`."""
    before = lowered[max(at - _LONGEST_NAME, 0) : at]
    if before.endswith(" "):
        return min(label_of(f"{before[:-1].rpartition(' ')[2]}_key"), Label.WEAK)
    return Label(before.endswith(("?", "&", "--")))


def places(text: str, sign: str) -> Iterator[int]:
    at = -1
    while (at := text.find(sign, at + 1)) >= 0:
        yield at


def _name_around(text: str, start: int, end: int) -> Span:
    before, after = text[max(start - _LONGEST_NAME, 0) : start], text[end : end + _LONGEST_NAME]
    start -= len(before) - len(before.rstrip(_NAME_CHARS))
    end += len(after.removesuffix(after.lstrip(_NAME_CHARS)).rstrip("."))
    # The letter of an escape such as `\n` is no part of the name.
    return start + (text[start - 1 : start + 1] in ("\\n", "\\t")), end


class _Site:
    """One label in a text."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._name, self._end = text, text[start:end], end
        # What precedes the label on its line.
        self._lead = text[max(start - _JUDGED_CHARS, 0) : start].rpartition("\n")[2]
        self._is_flag = self._name.startswith("-") and self._lead[-1:] != ""

    def secrets(self, label: Label) -> Iterator[Span]:
        text, name, lead = self._text, self._name, self._lead
        is_object = text.startswith(('": {', '":{'), self._end)
        if is_object or re.search(_NAME_FIELD, lead[-_LONGEST_NAME:]):
            start = self._end - len(name)
            if first := re.compile(_VALUE_FIRST).search(text, max(start - 300, 0), start):
                yield from self._value(first.start(1), label)
            if field := re.compile(_TO_VALUE_FIELD).match(text, self._end):
                yield from self._value(field.end(), label)
                return
        found = re.compile(_SEPARATOR).match(text, self._end)
        if not found or lead.endswith("</") or text.startswith((":?", ":+"), self._end):
            return
        # `</ns:password>` and `<your password>` open no element.
        if found["tag"] and not re.search(r"<(?:\w+:)?$", lead):
            return
        # A test's verdict, and the shell's folder.
        if (name == "PASS" and found["sign"] != "=") or (name == "PWD" and lead[-1:] != ";"):
            return
        # An arrow is more often prose than an assignment.
        label = Label.WEAK if "->" in found[0] else label
        block = re.compile(r"([|>][-+]?)?\r?\n").match(text, found.end())
        if block and found["sign"] == ":":
            yield from nested(text, block.end(), lead, is_scalar=bool(block[1]))
        elif found["sign"] or found["tag"]:
            yield from self._value(found.end(), label)
        elif found["item"] and not self._is_flag:
            return
        elif "]" not in found[0] and not text.startswith(("-", "`-", '"-', "'-"), found.end()):
            yield from self._value(found.end(), label if self._takes_next(found) else Label.WEAK)

    def _takes_next(self, separator: re.Match[str]) -> bool:
        """Whether what follows is the label's value, though no sign says so."""
        name = self._name
        if separator["argument"]:
            is_setter = name.rpartition(".")[2].lower().startswith(("set", "with"))
            return self._is_flag or is_setter or self._lead.endswith(("define('", 'define("'))
        if separator["item"]:
            return separator["item"].startswith(",") or separator["item"].endswith("- ")
        if separator["words"] or separator["cell"] or separator["closing"]:
            return False
        is_sql = name.lower() == "password" and self._text.startswith("'", separator.end())
        is_netrc = name == "password" and " login " in f" {self._lead}"
        return self._is_flag or is_sql or is_netrc or self._lead.endswith("ENV ")

    def _value(self, at: int, label: Label) -> Iterator[Span]:
        text = self._text
        opening = re.compile(_OPENING).match(text, at)
        start, quote = (opening.end(), opening["quote"]) if opening else (at, None)
        # In `input("Password: ")` the quote ends the label's own string.
        if quote and self._own_quote() and quote[-1] == self._own_quote():
            return
        extent = re.compile(self._extent(at, quote))
        value = _matched(extent, text, start, start + _JUDGED_CHARS)
        if self._name.lower().endswith("cookie") and "=" in value:
            is_secret = _has_secret_cookie(value)
        elif quote:
            is_secret = labels.is_secret_literal(value, label)
        else:
            is_secret = self._is_secret_word(value, label, at)
        if is_secret:
            value = _matched(extent, text, start, len(text))
            yield start, start + len(value)
        # A plan's `password = "old" -> "new"`.
        if text.startswith('" -> "', start + len(value)) and "->" not in text[self._end : at]:
            yield from self._value(start + len(value) + len('" -> '), label)

    def _own_quote(self) -> str:
        """The quote of a string that holds the label and goes on, as `"DB_PASSWORD=x"` does."""
        quote = self._lead[-1:]
        goes_on = self._text[self._end : self._end + 1] in ("=", ":")
        return quote if quote in ("'", '"') and goes_on else ""

    def _extent(self, at: int, quote: str | None) -> str:
        lead, between = self._lead, self._text[self._end : at]
        if quote:
            # An escaped quote may never close, but the JSON string around it does.
            plain = r'[^\r\n"]' if quote.endswith('\\"') else r"[^\r\n]"
            return rf"(?:(?!{re.escape(quote)})(?:\\.|{plain})|{quote[-1] * 2}(?=\w))*+"
        if between.rstrip().endswith((">", "CDATA[")) and "=>" not in between:
            return _TO_CLOSING_TAG
        if not lead.strip(" \t-+><#") or lead.endswith("export ") or "value: " in between:
            # In a JSON string, a line ends at an escape.
            is_in_json = "\\n" in lead + between or '":"' in lead or '": "' in lead
            return _TO_STRING_END if is_in_json else _TO_LINE_END
        is_header = self._name.lower().endswith(("cookie", "authorization")) and ":" in between
        if is_header or self._own_quote():
            return _TO_STRING_END
        return _TO_SEMICOLON if lead.endswith((";", "; ")) else _TO_SPACE

    def _is_secret_word(self, value: str, label: Label, at: int) -> bool:
        """For a value without quotes, which may as well be code or the rest of a sentence."""
        word, *others = value.split() or [""]
        if others[1:] and label is Label.STRONG and re.fullmatch(r"[a-z\d][\w ]+", value):
            return labels.is_passphrase(value) or looks_generated(word)
        bare = word.partition(";")[0].rstrip(",.)]}:`") or word
        if is_placeholder(word) or is_placeholder(bare) or word.startswith(("<", "{'", '{"', "[")):
            return False
        between = self._text[self._end : at]
        # As a shell or a connection string has it, where nothing is an expression.
        is_assigned = between == "=" or (between == " " and self._is_flag)
        if expression := re.match(_EXPRESSION, word):
            is_variable = is_assigned and self._name.isupper() and "." not in expression[0]
            return is_variable or looks_generated(re.split(r"\W", word)[0])
        if looks_generated(bare):
            return True
        if label is not Label.STRONG:
            return False
        if is_assigned and self._name.isupper():
            return True
        if re.search(_SOURCE_LINE, self._lead) or word.endswith((",", ")", ":")):
            return bare.isdigit() and len(bare) >= 4
        if is_assigned or re.fullmatch(r"(?=.*\d)[^;]{4,}", word):
            return True
        if re.search(r"[a-z][A-Z]|_|^[&*:!({/]|;$|^[\d.]+$", word):
            return False
        # A plain word is a value only where no sentence goes on after it.
        after = self._text[at + len(word) : at + len(word) + _LONGEST_NAME]
        return not re.match(r" +(?!\w+[=:]|#)\S", after)


def _matched(pattern: re.Pattern[str], text: str, start: int, stop: int) -> str:
    found = pattern.match(text, start, stop)
    value = found[0].rstrip() if found else ""
    # A number in JSON is followed at once by what must not be masked with it.
    return number if (number := value.rstrip(",}]")).isdigit() else value


def _has_secret_cookie(header: str) -> bool:
    cookies = re.findall(r"([^;\s=]*+)=([^;\s]*)", header)
    return any(
        not is_placeholder(value)
        and (looks_generated(value) or re.search("(?i)sess|sid|auth|token", name))
        for name, value in cookies
        if not name.startswith(_HARMLESS_COOKIES)
    )


def nested(text: str, at: int, lead: str, is_scalar: bool) -> Iterator[Span]:
    """The secrets in the YAML from `at` on that stands under a key, which follows `lead`."""
    # A diff or a log puts a margin of its own before each line.
    margin = len(lead.rstrip(" \t")) if lead[-1:].isspace() else 0
    indent = rf"[^\n]{{{margin}}}[ \t]{{{len(lead) - margin + 1},}}+"
    line = re.compile(rf"{indent}(?:- )?([\w.\"'-]++: +)?([^\r\n]*+)\r?\n?")
    for _ in range(_MOST_NESTED_LINES):
        if not (found := line.match(text, at)):
            return
        key, at = (found[1] or "").strip("\"': ").lower(), found.end()
        value = found[2][:_JUDGED_CHARS].strip("\"', ")
        if is_placeholder(value):
            continue
        if is_scalar:
            yield found.start(1 if key else 2), found.end(2)
        elif looks_generated(value) and not key.endswith(("name", "key", "file", "id")):
            yield found.span(2)
