"""The parts of a file in each language. In a sample, `«` starts a part and `»` ends one."""

import re

import pytest

from tinyjuice.compressors.code import parts

SAMPLES = {
    "a.py": """import os
«class Shop:
    limit = 3
    «@cached
    def total(
        self, rate
    ):
        return 1»»

«async def main():
    pass»
""",
    "a.ts": """import {
  a,
} from 'a';
«export interface Cart {
  id: string;
}»
«export const total = useCallback(
  async (rate) => {
    return rate;
  });»
«export class Shop {
  «open(): void {
  }»
}»
""",
    "a.go": "package a\n«type Cart struct {\n\tID int\n}»\n«func (c Cart) Open() {\n}»\n",
    "a.rs": "use a::b;\n«impl Cart {\n    «fn total(&self) {\n    }»\n}»\n",
    "a.c": "#include <a.h>\n«typedef struct {\n  int a;\n} Cart;»\n«int\ntotal(void)\n{\n}»\n",
    "a.java": "«class A {\n  «@Override\n  public int total() {\n    return 1;\n  }»\n}»\n",
    "a.cs": "«namespace N\n{\n  «class A\n  {\n    «void F()\n    {\n    }»\n  }»\n}»\n",
    "a.kt": "«class A {\n    «fun total(): Int {\n        return 1\n    }»\n}»\n",
    "a.swift": "«struct A {\n    «func total() -> Int {\n        return 1\n    }»\n}»\n",
    "a.php": "<?php\n«class A {\n    «function total() {\n    }»\n}»\n",
    "a.rb": "«module M\n  «def total\n    1\n  end»\nend»\n",
    "a.ex": "«defmodule M do\n  «def total(a) do\n    a\n  end»\nend»\n",
    "a.dart": "«class A {\n  «int total() {\n    return 1;\n  }»\n}»\n",
    "a.scala": "«object A {\n  «def total(): Int = {\n    1\n  }»\n}»\n",
    "a.lua": "«local function total()\n  return 1\nend»\n",
    "a.pl": "use strict;\n«sub total {\n  1;\n}»\n",
    "a.ps1": "«function Get-Total {\n  1\n}»\n",
    "a.fish": "«function total\n  echo 1\nend»\n",
    "script": "#!/usr/bin/env bash\n«total() {\n  echo 1\n}»\n",
    "a.tf": '«resource "a" "b" {\n  c = 1\n}»\n',
    "a.proto": 'syntax = "proto3";\n«message A {\n  int32 a = 1;\n}»\n',
    "a.css": "«.a,\n.b {\n  top: 0;\n  left: 0;\n}»\n",
    "a.toml": "«[a]\nb = 1\nc = 1\nd = 1\ne = 1»\n\n[f]\n",
    "a.yml": "name: a\n«jobs:\n  a: 1\n  b: 1\n  c: 1\n  d: 1»\nlast: 1\n",
    "a.json": '{\n  «"a": [\n    1,\n    2,\n    3\n  ],»\n  "b": 1\n}\n',
    "A.MD": """---
# a comment
---
«# Title
````sh
```
# no heading
````
«## One
<!--
# nor this
-->
text
»
«Two
---
- item
---»»
«# Next»
""",
}


def marked_ranges(sample):
    ranges, unended = [], []
    for number, line in enumerate(sample.split("\n"), 1):
        for sign in re.findall("[«»]", line):
            if sign == "«":
                ranges.append([number, None, len(unended)])
                unended.append(ranges[-1])
            else:
                unended.pop()[1] = number
    return ranges


def parts_of(name):
    return parts.of(name, re.sub("[«»]", "", SAMPLES[name]).splitlines())


@pytest.mark.parametrize("name", SAMPLES)
def test_each_part_has_its_true_range(name):
    assert [[one.first, one.last, one.depth] for one in parts_of(name)] == marked_ranges(
        SAMPLES[name]
    )


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("a.py", "def total(self, rate):"),
        ("a.ts", "export const total = useCallback(async (rate) =>"),
        ("a.c", "typedef struct { … } Cart;"),
        ("a.java", "public int total()"),
        ("a.css", ".a, .b"),
    ],
)
def test_a_title_has_the_name(name, title):
    assert title in [part.title for part in parts_of(name)]


def test_a_part_whose_end_the_parser_guessed_is_not_listed():
    source = "int a(void) {\n  if (x) {\n  f();\n}\nint b(void) {\n  g();\n}"
    assert [(part.first, part.last) for part in parts.of("a.c", source.split("\n"))] == [(5, 7)]


@pytest.mark.parametrize("name", ["a.cbl", "a.txt", "Makefile"])
def test_no_other_grammar_is_loaded(name):
    assert parts.of(name, ["def total():", "    pass"]) == []
