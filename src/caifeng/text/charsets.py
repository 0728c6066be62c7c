"""Bytes to text, for the files that users write or save."""

import io
from functools import partial
from typing import IO

from caifeng.errors import CaifengError
from caifeng.messages import msg

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs"]
_BLOCK = 1 << 11
_CHANCE = 0.008
"""The confidence of bytes that only happen to be valid in an encoding. Two real characters get 0.01 or more."""
_UNTOLD = msg(
    "{file}, row {row}: the text is not UTF-8, and its encoding cannot be told. "
    "GBK or Big5 with a broken character has this effect. Save the file as UTF-8."
)


def decode(data: bytes, file: str | None = None) -> str:
    """Returns the text of a small file, in which a broken character becomes U+FFFD.

    Raises:
        CaifengError: The `file` is named, and its encoding cannot be told.
    """
    return data.decode(_encoding_of(io.BytesIO(data), file, "cp1252"), "replace").removeprefix("\ufeff")


def decoded(stream: IO[bytes], file: str) -> IO[str]:
    """As `decode`, for a table. Stray bytes come out as lone surrogates, so that their rows can be named."""
    return io.TextIOWrapper(stream, _encoding_of(stream, file), "surrogateescape", newline="")


def _encoding_of(stream: IO[bytes], file: str | None, *others: str) -> str:
    """Asks chardet about the first lines that are not all ASCII. It rules an encoding out for one broken character."""
    import chardet

    blocks = (block + stream.readline(_BLOCK) for block in iter(partial(stream.read, _BLOCK), b""))
    sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"") + next(blocks, b"")
    stream.seek(0)
    found = chardet.detect(sample, include_encodings=[*_ENCODINGS, *others], no_match_encoding=None, compat_names=False)
    if found["confidence"] > _CHANCE:
        return found["encoding"] or "utf-8"  # a picture or the like has none
    if file and _is_garbled(sample.decode(errors="replace")):
        row = next(n for n, line in enumerate(stream, 1) if "\ufffd" in line.decode(errors="replace"))
        raise CaifengError(_UNTOLD.filled(file=file, row=row))
    return "utf-8"


def _is_garbled(text: str) -> bool:
    """Whether more of its characters beyond ASCII are broken than whole. One may always have been cut short."""
    return 2 * (text.count("\ufffd") - 1) > len(text) - len(text.encode("ascii", "ignore"))
