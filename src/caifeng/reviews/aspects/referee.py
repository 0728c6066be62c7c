"""Settles what film comments say, with the sentiment model.

Film comments judge in irony, metaphor and slang that no list holds. So for the main film categories a small
learnt model weighs the lists' findings against the tone of the words around them, and gives one verdict a category.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from caifeng.reviews.aspects.pairing import Finding
from caifeng.reviews.aspects.surroundings import BREAK, clause_of, extent_of, neighbours
from caifeng.reviews.aspects.vocabulary import OTHER
from caifeng.reviews.sentiment import bundled

WEIGHTS = Path(__file__).with_name("referee.json")
CATEGORIES = ("剧情", "演技", "画面", "音乐")
VERDICTS = (None, 1, -1, 0)
"""A mere mention, praise, complaint, and mixed or middling."""
SYMBOLS = {None: "?", 1: "+", -1: "-", 0: "="}

_LONGEST_MIXED = 40
_TURN = re.compile("但|不过|可惜|可是|只是|就是|然而|却")
_RESERVATION = re.compile(rf".{{0,3}}(?:{_TURN.pattern})\w*")


@dataclass(slots=True)
class Case:
    """What one review says of one category."""

    review: int
    category: str
    findings: list[Finding]
    cues: dict[str, float] = field(default_factory=dict)


def refereed(texts: Sequence[str], found: list[list[Finding]]) -> list[list[Finding]]:
    """The findings that stand, each with a sign."""
    # An unlisted noun in a film comment is mostly something in the story, and no aspect.
    kept = [
        [one for one in some if one.sign is not None and one.category not in (*CATEGORIES, OTHER)] for some in found
    ]
    weights = _weights()
    for case in cases(texts, found):
        known = [cue for cue in case.cues if cue in weights]
        scores = np.dot([case.cues[cue] for cue in known], [weights[cue] for cue in known])
        if all(one.sign is None for one in case.findings):
            scores[VERDICTS.index(0)] = -np.inf  # with no opinion word, an even tone is a mere mention
        kept[case.review] += _standing(texts[case.review], case.findings, VERDICTS[scores.argmax()])
    return kept


@cache
def _weights() -> dict[str, list[float]]:
    return dict(json.loads(WEIGHTS.read_text("utf-8")))


def cases(texts: Sequence[str], found: list[list[Finding]]) -> list[Case]:
    made = [
        Case(n, category, own)
        for n, some in enumerate(found)
        if some
        for category in CATEGORIES
        if (own := [one for one in some if one.category == category])
    ]
    model = bundled("film", quick=True)
    wholes = np.tanh(model.logits([texts[case.review] for case in made]) / 3).tolist()
    around = [piece for case in made for one in case.findings for piece in neighbours(texts[case.review], one)]
    tones = iter(np.tanh(model.logits(around) / 2).reshape(-1, 3).tolist())
    for case, whole in zip(made, wholes, strict=True):
        cues: dict[str, float] = defaultdict(float)
        for one in case.findings:
            for cue, value in _cues(texts[case.review], one, next(tones)):
                if abs(value) > abs(cues[cue]):
                    cues[cue] = value
        signs = "".join(sorted({SYMBOLS[one.sign] for one in case.findings} - {"?"})) or "?"
        case.cues = {**cues, "always": 1, case.category: 1, f"all {signs}": 1, "review": whole}
        case.cues |= {f"review {signs}": whole, "review strength": abs(whole), "several": len(case.findings) > 1}
        if last := [one for one in case.findings if one.sign is not None][-1:]:
            case.cues[f"last {SYMBOLS[last[0].sign]}"] = 1
    return made


def _cues(text: str, one: Finding, tones: list[float]) -> Iterator[tuple[str, float]]:
    sign = SYMBOLS[one.sign]
    state = "open" if one.sign is None else "judged"
    start, end = extent_of(one)
    for name, tone in zip(("before", "own", "after"), tones, strict=True):
        yield f"{state} {name} {'good' if tone > 0 else 'bad'}", abs(tone)
    yield f"{one.by} {sign}", 1
    first, last = clause_of(text, one)
    yield f"clause length {sign}", math.log((last - first + 1) / 10)
    if _TURN.search(text, end, end + 4):
        yield f"then a turn {sign}", 1
    if "虽" in text[max(start - 6, 0) : end]:
        yield f"conceded {sign}", 1
    if not (aspect := one.aspect):
        yield f"implied {sign}", 1
        return
    gap = one.start - aspect.end
    yield f"{'attributive' if gap < 0 else 'next' if gap < 2 else 'near' if gap < 5 else 'far'} {sign}", 1
    yield f"word {text[aspect.start : aspect.end][-2:]}", 1
    yield f"{state} follows {BREAK.sub(',', text[aspect.start - 1 : aspect.start]) or ','}", 1
    yield f"{state} precedes {BREAK.sub(',', text[aspect.end : aspect.end + 1]) or ','}", 1


def _standing(text: str, found: list[Finding], verdict: int | None) -> list[Finding]:
    """The findings that bear the verdict out. Where none does, the clause of the plainest stands for it."""
    if verdict is None:
        return []
    if agreeing := [one for one in found if one.sign == verdict]:
        return agreeing
    judged = [one for one in found if one.sign is not None]
    if verdict == 0:
        start, end = judged[0].start, max(one.end for one in judged)
        if len({one.sign for one in judged}) == 1 and (turn := _RESERVATION.match(text, end)):
            end = turn.end()
        return [replace(judged[0], end=end, sign=0)] if end - start <= _LONGEST_MIXED else judged
    plainest = min(found, key=lambda one: (one.sign is not None, one.by in ("mention", "rhetoric")))
    start, end = clause_of(text, plainest)
    return [replace(plainest, start=start, end=end, sign=verdict)]
