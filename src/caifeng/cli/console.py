"""Makes arguments and output work whatever the system and its locale."""

import errno
import io
import os
import sys


def speak_chinese() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Under such a locale Python can neither decode Chinese arguments nor name Chinese files.
        # A variable, unlike -X utf8, also reaches the processes that we start.
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-P", "-m", "caifeng", *sys.argv[1:]])
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):  # GBK has no emoji
        if isinstance(stream, io.TextIOWrapper):
            # Outside China, Windows would write every result into a file as question marks.
            has_chinese = "风".encode(stream.encoding, "ignore")
            stream.reconfigure(encoding=stream.encoding if has_chinese else "utf-8", errors=errors)


def reader_left(error: Exception) -> bool:
    """Whether the other end of our output has had enough, as `head` does."""
    if sys.platform == "win32" and isinstance(error, OSError):
        return error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename
    return isinstance(error, BrokenPipeError)
