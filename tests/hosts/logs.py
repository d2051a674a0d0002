"""A test log with one failure in the middle."""

import random

FAILURE = "test_refund_rounds_down"
_WORDS = "alder birch cedar elm fir hazel larch maple oak pine box lime yew"
_chance = random.Random(1)
# Lines that no compressor shortens.
NOTES = "\n".join(
    " ".join(_chance.sample(_WORDS.split(), _chance.randint(6, 12))) for _ in range(40)
)


def pytest_log(tests=200):
    names = [FAILURE if n == tests // 2 else f"test_case_{n}" for n in range(tests)]
    lines = [
        "============================= test session starts ==============================",
        f"collected {tests} items",
        *(f"tests/test_shop.py::{n} {'FAILED' if n == FAILURE else 'PASSED'}" for n in names),
        "=========================== short test summary info ============================",
        f"FAILED tests/test_shop.py::{FAILURE} - assert 3 == 2",
        f"======================== 1 failed, {tests - 1} passed in 0.52s ========================",
    ]
    return "\n".join(lines) + "\n"
