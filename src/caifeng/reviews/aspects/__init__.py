"""What a review praises and faults: the category, the aspect, the opinion phrase and its polarity."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from caifeng.reviews.aspects.pairing import Finding, findings
from caifeng.reviews.aspects.tokens import Scanner, folded
from caifeng.reviews.aspects.vocabulary import OTHER, OVERALL, Lexicon, lexicon
from caifeng.reviews.aspects.referee import settled

__all__ = ["OTHER", "OVERALL", "Lexicon", "Opinion", "Polarity", "discover", "lexicon", "opinions"]

Polarity = Literal["positive", "negative", "neutral"]
_POLARITIES: dict[int | None, Polarity] = {1: "positive", -1: "negative", 0: "neutral"}


@dataclass(frozen=True, slots=True)
class Opinion:
    """Spans are offsets into the text as given, the end excluded."""

    category: str
    """`OVERALL` for the thing as a whole, and `OTHER` for an aspect that no list holds."""
    aspect: str | None
    """None when implied, as price is by `很便宜`."""
    aspect_span: tuple[int, int] | None
    opinion: str
    opinion_span: tuple[int, int]
    polarity: Polarity


def opinions(texts: Sequence[str], lexicon: Lexicon) -> list[list[Opinion]]:
    """The opinions of each text, in their order."""
    scanner, plain = Scanner(lexicon), list(folded(texts))
    found = settled(plain, [findings(scanner.clauses(text)) for text in plain], lexicon.domain)
    return [[_opinion(text, one) for one in some] for text, some in zip(texts, found, strict=True)]


def discover(texts: Sequence[str], lexicon: Lexicon) -> Lexicon:
    """The lexicon, fitted to these reviews."""
    kinds = Counter(filter(None, map(Scanner(lexicon).kind, folded(texts[:1000]))))
    return replace(lexicon, kind=next((kind for kind, n in kinds.items() if n > 0.6 * kinds.total()), None))


def _opinion(text: str, found: Finding) -> Opinion:
    span = (found.aspect.start, found.aspect.end) if found.aspect else None
    aspect = text[slice(*span)] if span else None
    return Opinion(
        found.category, aspect, span, text[found.start : found.end], (found.start, found.end), _POLARITIES[found.sign]
    )
