import random

import pytest

from tests.support import hook

DICE = random.Random(3)
NUMBERS = [DICE.randrange(10, 99) for _ in range(200)]


@pytest.mark.parametrize(
    "form",
    [
        "{n:04},{number},{number}.50",
        "order {n} of 12/31/2026 weighs {number} kg",
        "disk{n:03}\t{number}%",
    ],
)
def test_records_that_end_in_a_carriage_return_are_no_frames(form):
    text = "".join(form.format(n=n, number=one) + "\r" for n, one in enumerate(NUMBERS))
    assert hook(text, "./export").text == text


@pytest.mark.parametrize(
    "form",
    [
        "indexed {n} files",
        "epoch 1: {n}/199 loss {number}",
        "{n} MB copied, {number} MB/s",
        "Receiving objects: {half}% ({number} KiB)",
    ],
)
def test_a_progress_line_keeps_its_last_frame(form):
    frames = [form.format(n=n, half=n // 2, number=one) for n, one in enumerate(NUMBERS)]
    body = hook("\r".join(frames) + "\ndone\n", "./index").body
    assert body.splitlines()[1:] == [frames[-1], "done"]


@pytest.mark.parametrize(
    ("opening", "back"),
    [("", "\x1b[2A"), ("", "\x1b[2F"), ("", "\x1bM\x1bM"), ("\x1b7", "\x1b8"), ("", "\x1b[H")],
)
def test_lines_that_the_cursor_went_back_over_keep_their_last_frame(opening, back):
    frames = [f"api copied {n} layers\nworker copied {n * 2} layers\n" for n in range(60)]
    frames[20] = "api copied 20 layers\nworker lost its connection\n"
    lines = hook(opening + back.join(frames), "./deploy").body.splitlines()
    shown = [line for line in lines if not line.startswith("[…")]
    assert shown == ["worker lost its connection", *frames[-1].splitlines()]
