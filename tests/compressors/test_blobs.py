import base64
import random

import pytest

from tests.support import hook
from tinyjuice.view import blobs
from tinyjuice.view.job import Job

BLOB, OTHER = (base64.b64encode(random.Random(n).randbytes(3000)).decode() for n in (1, 2))
PATH = "M1 2" + "".join(f"L{n}.5 {n * 7}" for n in range(200))


@pytest.mark.parametrize(
    ("before", "blob", "after"),
    [
        ("logo is url(data:image/png;base64,", BLOB, ") today"),
        ("logo is url(data:image/svg+xml,", "%3Cg%20id%3D" * 200, ") today"),
        ('  icon: <path d="', PATH, '" fill="red"/>'),
        ("certificate: ", BLOB, " (valid)"),
    ],
)
@pytest.mark.parametrize("command", ["./report", None])
def test_a_blob_is_cut_under_the_budget(before, blob, after, command):
    result = hook(f"first\n{before}{blob}{after}\nlast\n", command)
    marker = f"[… {len(blob) - 16} characters --lines 2:2]"
    assert result.body == f"first\n{before}{blob[:16]}{marker}{after}\nlast"


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (f"key: {BLOB}\n", "cat key.yaml"),
        (f"key: {BLOB}\n", "./make-key | openssl enc -a -A"),
        (f"{BLOB}\n", "./make-key"),
        (f"key: {BLOB[:1000]}\n", "./make-key"),
        (f"token: eyJhbGc.{BLOB}.c2ln\n", "./login"),
        (f"go to https://a.example/file?Signature={BLOB}&v=1\n", "./share"),
        (f"digest: {random.Random(3).randbytes(2000).hex()}\n", "./digest"),
    ],
)
def test_what_may_be_the_answer_stays(text, command):
    assert text.strip() in hook(text, command).text


def test_both_sides_of_a_comparison_stay():
    failure = f"Expected: {BLOB}\nReceived: {OTHER}\n"
    assert failure.strip() in hook(failure, "./check", exit_code=1).text
    head = "--- a/a.css\n+++ b/a.css\n@@ -1 +1 @@\n"
    assert blobs.clip(Job.of(f"{head}-a: {BLOB}\n+a: {OTHER}\n"), None) is None
    assert list(blobs.clip(Job.of(f"{head}-a: none\n+a: {OTHER}\n"), None).clips) == [4]


def test_a_match_inside_a_blob_stays():
    job = Job.of(f"key: {BLOB}\n", command=f"./make-key | grep {BLOB[900:908]}")
    assert blobs.clip(job, None) is None
    assert blobs.clip(job.replace(command="./make-key | grep key"), None).clips
