"""Which phrase judges which aspect."""

from collections.abc import Iterator
from dataclasses import dataclass

from caifeng.reviews.aspects.phrases import Mention, Phrase, mentions, phrases
from caifeng.reviews.aspects.tokens import Token
from caifeng.reviews.aspects.vocabulary import OTHER, OVERALL


@dataclass(slots=True)
class Finding:
    category: str
    aspect: Mention | None
    start: int
    end: int
    sign: int | None


def findings(clauses: list[list[Token]]) -> Iterator[Finding]:
    for clause in clauses:
        if any(token.role in ("wishes", "doubts", "hearsay") for token in clause):
            continue
        named = mentions(clause)
        for phrase in phrases(clause):
            targets = [m for m in named if not m.judged and m.last < phrase.first][-1:]
            for target in targets or [None]:
                if sign := _sign(phrase, target):
                    category = (target and target.category) or phrase.core.category or (OTHER if target else OVERALL)
                    yield Finding(category, target, clause[phrase.first].start, clause[phrase.last].end, sign)
                if target:
                    target.judged = True


def _sign(phrase: Phrase, target: Mention | None) -> int:
    sign = phrase.core.sign
    if phrase.core.role == "measure":
        sign *= target.sign if target else 0
    return -sign if phrase.negated else sign
