"""The table of formats: one module for each tool, or for a layout that many tools share.

A module is imported only when one of its marks is in the output, because compiling its patterns
costs more than running them. `make lint` has mypy check each module against `Format`.
"""

from collections.abc import Iterator
from typing import Protocol

from tinyjuice.compressors.log.sheet import Sheet


class Format(Protocol):
    def claim(self, sheet: Sheet) -> None:
        """Show, fold or hide the unclaimed lines that this format explains, and leave the rest."""


# Each module's name and marks. They are asked in this order, from the most particular layout on.
FORMATS: dict[str, tuple[str, ...]] = {
    # Test runners.
    "pytest": (
        " session starts",
        "= FAILURES =",
        "= ERRORS =",
        " summary ",
        "\nE   ",
        ".py::",
        "%]\n",
        " passed in ",
    ),
    "unittest": ("\nRan ", "\nFAIL: ", "\nERROR: test", ") ... "),
    "gotestsum": ("\nDONE ", "s)\nPASS "),
    "go": ("=== RUN ", "--- FAIL: ", "--- PASS: ", "\nok  \t", "\nFAIL\t", "\n?   \t"),
    "nextest": (" PASS [", " FAIL [", "\nPASS [", " tests run: "),
    "deno": ("\nok | ", "\nFAILED | ", " ... ok ("),
    "cargo_test": ("\ntest result: ", " ... ok\n", " stdout ----\n"),
    "vitest": (" Test Files ", "\n RUN  v", "\nstdout | ", "\nstderr | ", "⎯ Failed ", " tests) "),
    "jest": ("\nTests: ", "\n  ● ", "\nPASS ", "\n PASS "),
    "bun": ("\n(pass) ", "\n(fail) ", "\nbun test v"),
    "mocha": (" passing (",),
    "node_test": ("\nℹ tests ",),
    "tap": ("\nok ", " ok 1", "not ok ", "\nResult: "),
    "dart": (" +0: ", ": All tests passed!", ": Some tests failed."),
    "swift": ("Test Case '", "Test case '", "◇ Test "),
    "ctest": (" Test #", " Test  #", " Test   #"),
    "gtest": ("[ RUN      ] ", "[  FAILED  ] "),
    "junit": ("Tests run: ", " PASSED\n\n", "\nJUnit version "),
    "dotnet_test": ("\n  Passed ", "\n  Failed "),
    "rspec": (" examples, ", " example, "),
    "minitest": (" assertions, ", " s = .\n"),
    "phpunit": ("\nPHPUnit ", ", Assertions: "),
    "bazel_test": (" PASSED in ",),
    "hk": (" files – ",),
    "checks": ("...Passed\n", " ... ok", "✓ ", "✔ ", "√ "),
    # Installers and build tools.
    "apt": ("Reading package lists", "Get:", "Preparing to unpack ", "Setting up "),
    "pip": ("Collecting ", "Requirement already satisfied: ", ".whl"),
    "npm": ("npm http ", "npm timing ", "Progress: resolved "),
    "packages": ("go: downloading ", "Bundle ", "Fetching gem ", "- Downloading "),
    "cargo_build": ("  Compiling ", "  Checking ", "  Downloaded ", "  Fresh ", "  Documenting "),
    "cmake": ("-- Detecting ", "-- Configuring ", "%] ", "] Building ", "] Compiling ", "] CXX "),
    "make": ("make[", "make: ", "cc -", "cc  -", "++ -", "++  -", "clang -", " -c ", "  CC  "),
    "autoconf": ("checking for ", "config.status: "),
    "setuptools": ("running egg_info", "running build", " -> build", ".dist-info/RECORD'"),
    "docker": (" DONE ", " CACHED", ": Pull", ": Pushed", ": Layer already ", " ---> "),
    "gradle": ("> Task :", " actionable task", " UP-TO-DATE", "FAILURE: Build "),
    "dependency_tree": ("\n+--- ", "\n├─", "\n└─", "] +- ", "\n+-- "),
    "maven": ("[INFO] --", "[INFO] Download", "[INFO] Scanning for ", "[INFO] Compiling "),
    "msbuild": ("proj]", 'proj"', "Build succeeded.", "Build FAILED.", " to restore", ") : "),
    "xcodebuild": ("(in target '", "CompileC "),
    "sphinx": ("Running Sphinx", "pickling environment", "reading sources..."),
    "mise": ("] Finished in ",),
    "progress_bars": ("%|",),
    # Stack traces.
    "traces": ("  at ", "\tat ", 'File "', " +0x", "from /", ":in ", "❯ ", "#0 ", "\n   0: "),
    # Compilers and linters.
    "rewritten": (" errors:\n- ", " error:\n- ", "\nreformatted ", "\nFixing "),
    "arrowed": ("--> ", "┌─ "),
    "eslint": ("  error  ", "  warning  ", "  ✖  ", "  ⚠  "),
    "shellcheck": ("^ SC", "^-- SC"),
    "place_first": (
        *(f"{end}: " for end in "0123456789)"),
        *(") : ", " - error ", ":[", ".kt:", " MD0"),
    ),
}


def found_in(sheet: Sheet) -> Iterator[Format]:
    for name, marks in FORMATS.items():
        if sheet.has_unclaimed(*marks):
            module: Format = __import__(f"{__name__}.{name}", fromlist=["claim"])
            yield module
