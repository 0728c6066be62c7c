"""Marks the words of a shop's title or a shopper's need: the kind of goods, the brand, the model and so on."""

from collections.abc import Sequence
from typing import Literal, get_args

import msgspec

from caifeng.reader.network import Network, Passage, bundled
from caifeng.reader.spans import LONGEST, decode

Role = Literal[
    "kind", "brand", "model", "specification", "colour", "feature", "accessory for", "use", "gift", "condition",
    "must-have", "refused", "price",
]  # fmt: skip
ROLES: tuple[Role, ...] = get_args(Role)


class ProductWord(msgspec.Struct, frozen=True, gc=False):
    text: str
    role: Role
    start: int
    confidence: float


def product_words(
    texts: Sequence[str], *, needs: bool = False, network: Network | None = None
) -> list[list[ProductWord]]:
    """Returns the words of each title in their order, or with `needs` those of each need or query."""
    found: list[list[ProductWord]] = [[] for _ in texts]
    for positions, scores in (network or bundled("products")).read([passage(text, need=needs) for text in texts]):
        for position, spans in zip(positions, decode(scores["edges"], scores["role"]), strict=True):
            text = texts[position]
            found[position] = [
                ProductWord(text[span.start : span.end], ROLES[span.label], span.start, span.confidence)
                for span in spans
            ]
    return found


def passage(text: str, *, need: bool) -> Passage:
    return Passage(text[:LONGEST], [1] * min(len(text), LONGEST) if need else ())
