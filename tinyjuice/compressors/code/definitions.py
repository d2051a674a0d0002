"""The declarations and long statements of source code, from its syntax tree.

Grammars name their nodes alike, so a node is known by the words of its type.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache

from tree_sitter import Node

from tinyjuice.base.text import indent_of
from tinyjuice.compressors.code import syntax
from tinyjuice.compressors.code.part import Part
from tinyjuice.compressors.code.syntax import first_row, last_row


class _Kind(Enum):
    FUNCTION = auto()
    # A class or a module, whose members are listed.
    CONTAINER = auto()
    # A type whose fields are not listed.
    TYPE = auto()
    # A row of statements, with no line of its own.
    BODY = auto()
    # A comment or an import.
    UNLISTED = auto()
    OTHER = auto()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WORDS = {
    _Kind.FUNCTION: _words(
        "function method constructor destructor subroutine procedure init deinit macro mixin"
        " func lambda closure"
    ),
    _Kind.CONTAINER: _words(
        "class impl trait interface module namespace mod object protocol extension contract"
        " library service record instance implementation package"
    ),
    _Kind.TYPE: _words("struct enum union type alias message"),
}
_DEFINING = _words("definition declaration item specifier statement specification def decl")
_BODY_ENDINGS = _words("body block list statements declarations suite mapping document")
_UNLISTED_WORDS = _words("comment import use using include haddock pod")
# Types that the words would misjudge.
_KINDS = {
    **dict.fromkeys(
        _words(
            "method singleton_method arrow_function function_expression func_literal function"
            " lambda_expression anonymous_function generator_function subroutine rpc rule"
            " function_body"
        ),
        _Kind.FUNCTION,
    ),
    **dict.fromkeys(
        _words(
            "class module singleton_class internal_module companion_object service instance"
            " class_implementation class_interface block_mapping_pair linkage_specification"
        ),
        _Kind.CONTAINER,
    ),
    **dict.fromkeys(_words("message enum data_type newtype"), _Kind.TYPE),
    **dict.fromkeys(
        _words("compound_statement body_statement block_node do_group ERROR"), _Kind.BODY
    ),
    **dict.fromkeys(
        _words("package_declaration attribute_item decorator heredoc_body"), _Kind.UNLISTED
    ),
}
_OWN_KINDS = {
    "c": {"struct_specifier": _Kind.TYPE},
    "cpp": {"struct_specifier": _Kind.CONTAINER},
    "csharp": {"struct_declaration": _Kind.CONTAINER},
    "dart": {
        **dict.fromkeys(("function_signature", "method_signature"), _Kind.FUNCTION),
        **dict.fromkeys(("function_body", "annotation"), _Kind.UNLISTED),
    },
    "hcl": {"block": _Kind.TYPE},
    "json": {"object": _Kind.BODY, "pair": _Kind.CONTAINER, "array": _Kind.UNLISTED},
    "kotlin": {"function_body": _Kind.BODY},
    "swift": {"function_body": _Kind.BODY},
}
_ELIXIR = {
    **dict.fromkeys(_words("defmodule defimpl defprotocol describe"), _Kind.CONTAINER),
    **dict.fromkeys(_words("def defp defmacro defmacrop test"), _Kind.FUNCTION),
}
_BEFORE_A_NAME = ("@", "#[", "//", "/*", "*", "template")
# Any statement this long is listed, outside functions.
_LONG_STATEMENT = 5
# A part this long has the functions in it listed: a component's handlers, a suite's tests.
_LONG_PART = 50
_SIGNATURE_LINES = 12


def of(lines: list[str], language: str) -> list[Part]:
    tree = _Tree(lines, language)
    parts: list[Part] = []
    # With each node: its depth, and whether only functions and classes are listed there.
    pending = [(node, 0, False) for node in reversed(syntax.parse(lines, language).named_children)]
    taken = -1
    while pending:
        node, depth, is_inside = pending.pop()
        if tree.kind(node) is _Kind.UNLISTED:
            continue
        first, last = first_row(node), tree.last_row(node)
        if first > taken and tree.is_statement(node):
            kind, head = tree.defined_by(node)
            is_long = last - first + 1 >= _LONG_STATEMENT
            if kind is _Kind.OTHER:
                is_listed = is_long and not is_inside
            else:
                is_listed = is_long or not (is_inside or tree.is_field(node))
            if is_listed and tree.is_sound(node):
                parts.append(Part(first + 1, last + 1, depth, tree.title(head, last)))
                taken = head + lines[head].endswith(("(", "="))
                depth, is_inside = depth + 1, kind is not _Kind.CONTAINER
                if is_inside and last - first < _LONG_PART:
                    continue
        if last > first:
            pending += [(child, depth, is_inside) for child in reversed(node.named_children)]
    return parts


@cache
def _kind_of(node_type: str, language: str) -> _Kind:
    if known := _OWN_KINDS.get(language, {}).get(node_type) or _KINDS.get(node_type):
        return known
    words = node_type.lower().split("_")
    if _UNLISTED_WORDS.intersection(words):
        return _Kind.UNLISTED
    if words[-1] in _BODY_ENDINGS:
        return _Kind.BODY
    fitting = (kind for kind, own in _WORDS.items() if own.intersection(words))
    return next(fitting, _Kind.OTHER) if words[-1] in _DEFINING else _Kind.OTHER


class _Tree:
    def __init__(self, lines: list[str], language: str) -> None:
        self._lines = lines
        self._language = language

    def kind(self, node: Node) -> _Kind:
        return _kind_of(node.type, self._language)

    def last_row(self, node: Node) -> int:
        """Some grammars give a node the blank lines that follow it."""
        if node.type.endswith("_signature") and (body := node.next_named_sibling):
            # In Dart a body stands beside its signature.
            node = body if body.type == "function_body" else node
        row = min(last_row(node), len(self._lines) - 1)
        if row == node.end_point[0] and node.end_point[1] <= indent_of(self._lines[row]):
            row -= 1
        while row > first_row(node) and not self._lines[row].strip():
            row -= 1
        return max(row, first_row(node))

    def is_statement(self, node: Node) -> bool:
        row, column = node.start_point
        starts_line = row < len(self._lines) and column <= indent_of(self._lines[row])
        return starts_line and self.kind(node) is not _Kind.BODY and bool(self._lines[row].strip())

    def is_field(self, node: Node) -> bool:
        return node.type.endswith("pair")

    def is_sound(self, node: Node) -> bool:
        """Past an error the parser guesses, so the layout must agree on where the node ends."""
        if not node.has_error:
            return True
        rows = self._lines[first_row(node) : self.last_row(node) + 1]
        margin = indent_of(rows[0])
        closers = [
            row for row in rows if row[margin : margin + 1] == "}" and not row[:margin].strip()
        ]
        return len(rows) == 1 or (len(closers) == 1 and closers[0] is rows[-1])

    def defined_by(self, statement: Node) -> tuple[_Kind, int]:
        """What it defines, behind any decorators, `export` or assignment, and its name's row."""
        head, last = first_row(statement), self.last_row(statement)
        while head < last and self._lines[head].lstrip().startswith(_BEFORE_A_NAME):
            head += 1
        if self._language == "elixir":
            # To its grammar a definition is a call like any other.
            return _ELIXIR.get(self._lines[head].split()[0], _Kind.OTHER), head
        for node in self._widest(statement):
            if (kind := self.kind(node)) in _WORDS:
                is_decorated = node.parent is not None and "decorated" in node.parent.type
                if first_row(node) == head + 1 and self._lines[head].endswith(("(", "=")):
                    return kind, head
                if first_row(node) > head and not is_decorated:
                    break
                name = node.child_by_field_name("name") or node.child_by_field_name("declarator")
                # A typedef has its name at its end.
                row = first_row(name or node)
                return kind, max(head, row) if row < last or kind is _Kind.FUNCTION else head
        return _Kind.OTHER, first_row(statement)

    def _widest(self, node: Node) -> Iterator[Node]:
        """The node, its widest child, and so on down to a body."""
        while self.kind(node) is not _Kind.BODY or node.type == "argument_list":
            yield node
            children = [one for one in node.named_children if "decorator" not in one.type]
            if not children:
                return
            node = max(children, key=lambda child: child.end_byte - child.start_byte)

    def title(self, head: int, last: int) -> str:
        """The row, with the rest of its parameters if they go on below."""
        text = self._lines[head].strip()
        for line in self._lines[head + 1 : min(head + _SIGNATURE_LINES, last + 1)]:
            goes_on = text.count("(") > text.count(")") or text.endswith((",", "="))
            if not goes_on or text.endswith(("{", "[", "|", " do", ":")):
                break
            joint = "" if text.endswith("(") or line.lstrip().startswith(")") else " "
            text += joint + line.strip()
        if text.startswith("typedef") and last > head:
            return f"{text} … {self._lines[last].strip()}"
        return text.removesuffix("{").rstrip()
