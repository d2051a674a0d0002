"""Inputs that fuzzing found faults with, and a seeded taste of the same checks."""

import random

import pytest

from tests.core import fuzzing, samples
from tinyjuice.view import labels
from tinyjuice.view.draft import Draft
from tinyjuice.view.render import render

_LIB = "/home/dev/tools/node_modules/typescript"
_FILES = (
    "5.d.ts lib.es2015.d.ts lib.es2016.d.t9.d.ts lib.es2020.d.ts lib.es2021.d.ts lib.es2022.d.ts"
    " lib.es2015.core.d.ts lib.es2015.collection.d.ts lib.es2015.generator.d.ts"
    " lib.es2015.iterable.d.ts lib.es2015.p/lib.esd.ts lib.es2020.promise.d.ts"
    " lib.es2020.sharedmemory.d.ts lib.es2020.string.d.ts lib.es2020.symbol.wellknown.d.ts"
    " lib.esd.ts"
)
FOUND = [("listing", "".join(f"{_LIB}/lib/{name}\n" for name in _FILES.split()) + _LIB)]


@pytest.mark.parametrize(("target", "text"), FOUND, ids=range(len(FOUND)))
def test_found(target, text):
    fuzzing.check(target, text.encode())


def test_a_gap_over_reordered_lines_names_a_range_that_holds_them_all():
    draft = Draft("test", ["long " * 30] * 3, [(7, 9), (20, 20), (2, 3)])
    draft.hide(range(3), labels.OTHER)
    assert render(draft).gaps == [(2, 20)]


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_every_parser_takes_every_kind(target):
    rng = random.Random(target)
    for _, make in samples.KINDS.values():
        fuzzing.check(target, samples.damaged(rng, make(rng, 30)).encode("utf-8", "surrogatepass"))
