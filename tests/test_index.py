import ast

from tools import index


def test_the_index_says_what_the_modules_declare():
    written, declared = (ast.parse(text) for text in (index.INDEX.read_bytes(), index.text()))
    assert ast.dump(written) == ast.dump(declared), "run `make index`"
