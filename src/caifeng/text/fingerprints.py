"""A text as a small number that is the same in every process, as Python's own hash is not."""

from zlib import crc32


def fingerprint(text: str) -> int:
    return crc32(text.encode(errors="replace"))
