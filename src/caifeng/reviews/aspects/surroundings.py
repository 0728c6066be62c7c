"""The stretches of a review around a finding."""

import re

from caifeng.reviews.aspects.pairing import Finding

LOOK = 40  # characters
BREAK = re.compile(r"[\s,.!?;:~…。]+")


def extent_of(one: Finding) -> tuple[int, int]:
    return (min(one.start, one.aspect.start), max(one.end, one.aspect.end)) if one.aspect else (one.start, one.end)


def clause_of(text: str, one: Finding) -> tuple[int, int]:
    start, end = extent_of(one)
    head, tail = BREAK.split(text[max(start - LOOK, 0) : start])[-1], BREAK.split(text[end : end + LOOK])[0]
    return start - len(head), end + len(tail)


def neighbours(text: str, one: Finding) -> tuple[str, str, str]:
    """The clause before the finding's, its own, and the one after."""
    start, end = clause_of(text, one)
    before, after = BREAK.split(text[max(start - LOOK, 0) : start]), BREAK.split(text[end : end + LOOK])
    return "".join(before[-2:]), text[start:end], "".join(after[:2])
