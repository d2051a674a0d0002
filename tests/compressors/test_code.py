import pytest

from tests.compressors.support import draft, lines_of, view
from tinyjuice import ContentHint, compress_content

# `BODY` stands for some statements. Every other line belongs in the outline.
SOURCES = {
    "py": "import os\nclass Shop:\n    @cached\n    def total(\n        self,\n    ):\nBODY\nN = 1",
    "js": "import a from 'a';\nclass Shop {\n  total(x) {\nBODY\n  }\n}\nf = () => {\nBODY\n};",
    "ts": "interface Item {\n  id: number;\n}\nexport function total(x: Item): void {\nBODY\n}",
    "tsx": "export const Shop = (p: Props) => {\nBODY\n};",
    "go": 'package a\nimport "os"\ntype Shop struct {\n\tid int\n}\nfunc (s S) T() {\nBODY\n}',
    "rs": "use std::io;\nimpl Shop {\n    pub fn total(&self) {\nBODY\n    }\n}",
    "java": "import a.B;\nclass Shop {\n  Shop() {\nBODY\n  }\n  void total() {\nBODY\n  }\n}",
    "c": "#include <a.h>\nstruct shop {\n  int id;\n};\nstatic int\ntotal(void)\n{\nBODY\n}",
    "cpp": "namespace a {\nclass Shop {\n  int total() const {\nBODY\n  }\n};\n}",
    "cs": "using A;\nclass Shop\n{\n  int Id { get; set; }\n  void Total()\n  {\nBODY\n  }\n}",
    "rb": "require 'a'\nclass Shop\n  def total(x)\nBODY\n  end\n  def self.open\nBODY\n  end\nend",
    "php": "<?php\nuse A\\B;\nclass Shop {\n  public function total($x) {\nBODY\n  }\n}",
    "kt": "import a.B\nclass Shop {\n  init {\nBODY\n  }\n  fun total(x: Int) {\nBODY\n  }\n}",
    "swift": "import A\nstruct Shop {\n  var n: Int {\nBODY\n  }\n  func total() {\nBODY\n  }\n}",
    "scala": 'import a.B\nobject Shop {\n  val s = "{" // {\n  def total(x: Int) = {\nBODY\n  }\n}',
}
STATEMENTS = "\n".join(f"        compute_step({n});" for n in range(6))


def outline(source, extension=None, **hint):
    return view("code", source, hint=ContentHint(extension=extension, **hint))


def shown(result):
    return [line for line in result.body.split("\n") if not line.startswith("[…")]


@pytest.mark.parametrize("extension", SOURCES)
def test_bodies_fold_with_their_line_ranges(extension):
    source = SOURCES[extension].replace("BODY", STATEMENTS)
    result = outline(source, extension)
    assert shown(result) == [line for line in SOURCES[extension].split("\n") if line != "BODY"]
    bodies = ["\n".join(lines_of(source, gap)) for gap in result.gaps]
    assert bodies == [STATEMENTS] * SOURCES[extension].count("BODY")


@pytest.mark.parametrize("extension", [name for name in SOURCES if name != "scala"])
def test_the_grammar_finds_the_bodies_without_the_heuristic(extension, monkeypatch):
    monkeypatch.setattr("tinyjuice.compressors.code.braces.folded_lines", lambda lines: set())
    assert outline(SOURCES[extension].replace("BODY", STATEMENTS), extension).gaps


@pytest.mark.parametrize("marker", ["# TODO: round", "# FIXME", "raise ValueError(x)", "panic(x)"])
def test_marker_lines_stay(marker):
    source = f"def total(x):\n{STATEMENTS}\n        {marker}\n{STATEMENTS}\n"
    assert shown(outline(source, "py")) == ["def total(x):", f"        {marker}"]


def test_comments_and_docstrings_keep_their_first_line_and_long_data_folds():
    details = "".join(f"        More about it, part {n}.\n" for n in range(5))
    table = "".join(f"    'entry number {n}',\n" for n in range(12))
    source = (
        "# Licence.\n" + "# Terms and conditions.\n" * 5 + f"NAMES = [\n{table}]\n"
        f'def total():\n        """Add up.\n{details}        """\n{STATEMENTS}\n'
    )
    expected = ["# Licence.", "NAMES = [", "]", "def total():", '        """Add up.']
    assert shown(outline(source, "py")) == expected


def test_functions_inside_a_wrapper_are_named():
    source = f"(function () {{\n  function total() {{\n{STATEMENTS}\n  }}\n{STATEMENTS}\n}})();"
    assert "  function total() {" in shown(outline(source, "js"))


def test_language_from_mime_from_content_and_in_any_spelling():
    source = f"def total(x):\n{STATEMENTS}\n"
    expected = outline(source, "py").body
    assert outline(source, mime="text/x-python; charset=utf-8").body == expected
    assert outline(source).body == expected
    assert outline(source.replace("\n", "\r\n"), ".PY").body == expected
    assert outline("\ufeff" + source).body.removeprefix("\ufeff") == expected


@pytest.mark.parametrize("extension", ["c", "scala"])
def test_a_body_that_never_ends_is_not_folded(extension):
    source = f"int total() {{\n{STATEMENTS}\n"
    assert draft("code", source, hint=ContentHint(extension=extension)) is None


@pytest.mark.parametrize(
    "text", ["", "{" * 100_000, "[\n" * 20_000 + "]" * 20_000, "x\ud83d"], ids=len
)
def test_odd_input_is_declined_or_folded_without_a_crash(text):
    result = draft("code", text, hint=ContentHint(extension="js"))
    assert result is None or len(result.hidden) == 19_999


def test_the_library_reaches_it():
    source = "".join(f"def step_{n}():\n{STATEMENTS}\n" for n in range(30))
    result = compress_content(source, ContentHint(extension="py"))
    assert (result.compressor, len(result.gaps)) == ("code", 30)
