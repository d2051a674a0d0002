"""Output streams that behave on Windows as they do elsewhere."""

import errno
import io
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Output(io.FileIO):
    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # This is all that Windows says of a pipe whose reader has gone.
            if error.errno == errno.EINVAL and sys.platform == "win32":
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from None
            raise


def writer(descriptor: int, owns: bool = False) -> io.BufferedWriter:
    """Closing it closes the descriptor only if it `owns` that."""
    return io.BufferedWriter(_Output(descriptor, "w", closefd=owns))


def use_utf8() -> None:
    """On Windows a pipe or file would get the ANSI code page, which lacks most characters."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) and not stream.isatty():
            pipe = writer(stream.fileno())
            mended = io.TextIOWrapper(pipe, "utf-8", "backslashreplace", line_buffering=True)
            setattr(sys, name, mended)
