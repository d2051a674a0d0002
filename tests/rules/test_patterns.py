import pytest

from tinyjuice.rules import checks, layers, patterns

# (pattern, flags, text, whether JavaScript finds it)
CASES = [
    (r"^\d+$", "", "123", True),
    (r"\d", "", "٣", False),
    (r"[\d]", "", "٣", False),
    (r"[^\D]", "", "7", True),
    (r"\w", "", "é", False),
    (r"[\W]", "", "é", True),
    (r"[\W]", "", "_", False),
    (r"\bcaf\b", "", "café", True),
    (r"caf\B", "", "café", False),
    (r"\B", "", "", True),
    (r"a\sb", "", "a\u00a0b", True),
    (r"a$", "", "a\n", False),
    (r"a$", "m", "a\nb", True),
    (r"a.b", "s", "a\nb", True),
    (r"É", "gi", "é", True),
    (r"b", "y", "ab", False),
    (r"(?<word>ab)\k<word>", "", "abab", True),
    (r"(a)\1", "", "aa", True),
    (r"(?<!a)b(?=c)", "", "bc", True),
    (r"\u{1F600}", "", "😀", True),
    (r"\ud83d\ude00", "", "😀", True),
    (r"[\u2713\u{2714}]", "", "✔", True),
    (r"a[^]b", "", "a\nb", True),
    (r"a[]", "", "a]", False),
    (r"[[a]", "", "[", True),
    (r"^[a[]b$", "", "[b", True),
    (r"[a&&b]", "", "&", True),
    (r"[$(?]x", "", "$x", True),
    (r"\cI\/", "", "\t/", True),
    (r"^a{2,3}$", "", "aaa", True),
]


@pytest.mark.parametrize("compile_", [patterns.compile_plain, patterns.compile_limited])
@pytest.mark.parametrize(("source", "flags", "text", "found"), CASES)
def test_both_engines_read_javascript(compile_, source, flags, text, found):
    assert bool(compile_(source, flags).search(text)) is found


def test_unicode_properties():
    assert patterns.compile_limited(r"^\p{Lu}\P{L}").search("É1")


@pytest.mark.parametrize(
    "source", ["(", "[a", "*a", "\\", r"\Aa", "(?i)a", "(?R)", "((a{99}){99}){99}", "(" * 3000]
)
def test_unusable_patterns_are_refused(source):
    with pytest.raises(ValueError, match=r"pattern|JavaScript"):
        patterns.compile_limited(source)


def test_engines_agree_on_every_built_in_pattern():
    fixtures = checks.read_fixtures(layers.Folder(layers.BUILT_IN, layers.BUILT_IN_FIXTURES))
    samples = {}
    for file in fixtures:
        texts = (file.data["input"].get(key, "") for key in ("stdout", "stderr", "combinedText"))
        samples.setdefault(file.data["ruleId"], ["", "é٣ x"]).extend("\n".join(texts).split("\n"))
    for entry in layers.built_in().values():
        for field, source, flags in checks.patterns_of(entry.load()):
            plain = patterns.compile_plain(source, flags)
            limited = patterns.compile_limited(source, flags)
            for line in samples.get(entry.id, ()):
                assert bool(plain.search(line)) == bool(limited.search(line)), (entry.id, field)


@pytest.mark.parametrize(
    ("source", "required"),
    [
        (r"^\S+\.py(?: +\d+){2,4} +100%$", "100%"),
        (r"^Compiling \S+ v\d$", "Compiling "),
        ("^done$", "done"),
        ("^files? .", "file"),
        ("^ab{0,2}", "a"),
        (r".\x1b", ""),
        (r"^a\$", "a"),
        ("one|two", ""),
        ("^npm (?:one|two)$", "npm "),
        (r"one[(]\(|two", ""),
        ("(?i)warning", ""),
    ],
)
def test_required_text_is_in_every_match(source, required):
    assert patterns.required_text(source) == required
