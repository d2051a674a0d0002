"""The lines to fold, from a tree-sitter syntax tree."""

from typing import cast

from tree_sitter import Node
from tree_sitter_language_pack import SupportedLanguage, get_parser


def _types(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NAMED_FUNCTIONS = _types(
    "function_definition function_declaration generator_function_declaration function_item"
    " method_definition method_declaration method singleton_method constructor_declaration"
    " compact_constructor_declaration destructor_declaration operator_declaration"
    " conversion_operator_declaration accessor_declaration local_function_statement"
    " secondary_constructor getter setter init_declaration"
    " deinit_declaration static_initializer class_static_block"
)
_LAMBDAS = _types(
    "arrow_function function_expression generator_function func_literal lambda_expression"
    " closure_expression anonymous_function"
)
_BODIES = _types("block function_body compound_statement statement_block constructor_body")
# Nodes that are all body: they have no signature of their own.
_BARE_BODIES = _types("anonymous_initializer computed_property lambda_literal macro_rule")
_DATA = _types(
    "array list tuple set dictionary object hash literal_value initializer_list array_initializer"
    " array_expression array_creation_expression array_literal dictionary_literal"
    " initializer_expression string template_string raw_string_literal heredoc_body"
)
_COMMENTS = _types("comment block_comment line_comment multiline_comment")
_MIN_DATA_LINES = 8


def parse(lines: list[str], language: str) -> Node:
    source = "\n".join(lines).removeprefix("\ufeff").encode("utf-8", "replace")
    return get_parser(cast(SupportedLanguage, language)).parse(source).root_node


def folded_lines(lines: list[str], language: str) -> set[int]:
    root = parse(lines, language)
    folder = _Folder(lines)
    # With each node: whether it is in a folded body, and whether its lambdas belong to the outline.
    pending = [(root, False, True)]
    while pending:
        node, inside, lambdas_show = pending.pop()
        if body := _body(node):
            if not inside:
                folder.body(node, body)
            elif node.type in _NAMED_FUNCTIONS or lambdas_show:
                folder.folded -= set(range(first_row(node), _interior(node, body).start))
            # A module may be wrapped in a lambda, and a test suite is lambdas in a lambda.
            inside, lambdas_show = True, lambdas_show and node.type in _LAMBDAS
        children = node.named_children
        if not inside:
            folder.comments(children)
        longer = [child for child in children if last_row(child) > first_row(child)]
        if not inside and node.type in _DATA:
            if _is_docstring(node):
                folder.prose(range(first_row(node), last_row(node)))
                continue
            if last_row(node) - first_row(node) >= _MIN_DATA_LINES:
                folder.folded.update(range(first_row(node) + 1, last_row(node)))
                inside = True
        pending += [(child, inside, lambdas_show) for child in reversed(longer)]
    return folder.folded


def first_row(node: Node) -> int:
    return node.start_point[0]


def last_row(node: Node) -> int:
    row, column = node.end_point
    return row if column else row - 1


def _body(node: Node) -> Node | None:
    if node.type in _BARE_BODIES:
        return node
    if node.type not in _NAMED_FUNCTIONS and node.type not in _LAMBDAS:
        return None
    body = node.child_by_field_name("body")
    body = body or next((child for child in node.children if child.type in _BODIES), None)
    # Where the parser had to make up the end of a body, it may have swallowed declarations.
    return None if body is None or (body.children and body.children[-1].is_missing) else body


def _interior(function: Node, body: Node) -> range:
    """The lines that hold nothing but the body."""
    if function.type in ("method", "singleton_method") or (
        function.type == "function_definition" and body.type == "block"
    ):
        # In Ruby and Python, comments that open a body are parsed as if they came before it.
        before = body.prev_sibling
        while before is not None and before.type in _COMMENTS:
            before = before.prev_sibling
        return range(last_row(before or function) + 1, last_row(body) + 1)
    return range(first_row(body) + 1, last_row(body))


def _is_docstring(node: Node) -> bool:
    return node.type == "string" and (
        node.parent is not None and node.parent.type in ("module", "block", "expression_statement")
    )


class _Folder:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self.folded: set[int] = set()

    def body(self, function: Node, body: Node) -> None:
        interior = _interior(function, body)
        self.folded.update(interior)
        opening = body.named_child(0) if body.named_child_count else None
        if opening is not None and opening.type == "expression_statement":
            opening = opening.named_child(0)
        if (
            opening is not None
            and function.type == "function_definition"
            and _is_docstring(opening)
        ):
            summary = self._summary(range(first_row(opening), last_row(opening) + 1))
            self.folded -= {first_row(opening), summary}

    def comments(self, siblings: list[Node]) -> None:
        """Each run of comments that have their lines to themselves is cut to its summary."""
        start = end = -1
        for node in siblings:
            if node.type not in _COMMENTS:
                continue
            if not self._lines[first_row(node)].lstrip().startswith(("//", "/*", "#")):
                continue
            if first_row(node) != end:
                self.prose(range(start, end))
                start = first_row(node)
            end = last_row(node) + 1
            if self._lines[first_row(node)].lstrip().startswith("/*"):
                self.prose(range(start, end - 1))
                start = end = -1
        self.prose(range(start, end))

    def prose(self, rows: range) -> None:
        self.folded.update(range(self._summary(rows) + 1, rows.stop))

    def _summary(self, rows: range) -> int:
        """The first line with words."""
        return next((row for row in rows if any(map(str.isalpha, self._lines[row]))), rows.start)
