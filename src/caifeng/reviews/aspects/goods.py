"""For goods, the sentiment model overrules listed words that are plainly belied, and judges some unlisted ones."""

from collections.abc import Sequence

from msgspec.structs import replace

from caifeng.records import Domain
from caifeng.reviews.aspects.pairing import Finding
from caifeng.reviews.aspects.surroundings import LOOK, clause_of, extent_of
from caifeng.reviews.aspects.vocabulary import OVERALL
from caifeng.reviews.sentiment import bundled

_SURE = 0.7
_SURER = 3
"""How many times surer, where no word of degree or negation shows that something is being judged."""
_CONTRADICTED = 1.0
"""As a logit: how far the sentiment model must lean against a listed word to overrule it."""
_LONGEST_PREDICATE = 12


def checked(texts: Sequence[str], found: list[list[Finding]], domain: Domain | None) -> list[list[Finding]]:
    """The findings that stand, each with a sign."""
    return _guessed(texts, _vetoed(texts, found, domain), domain)


def _vetoed(texts: Sequence[str], found: list[list[Finding]], domain: Domain | None) -> list[list[Finding]]:
    """`说好负责的售后根本不管` praises nobody. A short clause on an aspect takes the model's side; others are dropped.

    The words around the finding must lean against it too, for of `杂音很小` alone the lists know better.
    """
    model = bundled(domain, quick=True)
    doubted = []
    pieces: list[str] = []
    for n, (text, some, whole) in enumerate(zip(texts, found, model.logits(texts).tolist(), strict=True)):
        for one in some:
            if one.sign and one.sign * whole < -_CONTRADICTED:
                (start, end), (first, last) = _own_words(text, one, some), extent_of(one)
                doubted.append((n, one, replace(one, start=start, end=end, sign=-one.sign)))
                pieces += text[start:end], f"{text[max(first - LOOK, 0) : first]},{text[last : last + LOOK]}"
    kept = list(map(list, found))
    for (n, one, turned), tones in zip(doubted, model.logits(pieces).reshape(-1, 2).tolist(), strict=True):
        if all(tone * (turned.sign or 0) > _CONTRADICTED for tone in tones):
            kept[n].remove(one)
            if one.aspect and one.category != OVERALL and turned.end - turned.start <= _LONGEST_PREDICATE:
                kept[n].append(turned)
    return kept


def _own_words(text: str, one: Finding, others: list[Finding]) -> tuple[int, int]:
    """Its clause, unless an opinion of the other side explains that clause's tone: `物流快包装太差`."""
    start, end = clause_of(text, one)
    shared = any(other.sign and other.sign != one.sign and start <= other.start < end for other in others)
    return extent_of(one) if shared else (start, end)


def _guessed(texts: Sequence[str], found: list[list[Finding]], domain: Domain | None) -> list[list[Finding]]:
    """A few unlisted words count when the sentiment model is sure of them, and the whole review leans their way."""
    asked = [
        (texts[n], one, one.aspect) for n, some in enumerate(found) for one in some if one.aspect and _is_open(one)
    ]
    pieces = [p for text, one, aspect in asked for p in (text[slice(*extent_of(one))], text[aspect.start : aspect.end])]
    model = bundled(domain)
    with_aspect, aspect_alone = model.logits(pieces).reshape(-1, 2).T
    reviews = list(dict.fromkeys(text for text, _, _ in asked))
    wholes = dict(zip(reviews, model.logits(reviews).tolist(), strict=True))
    # Words such as 客服 lean one way by themselves.
    for (text, one, _), own, added in zip(asked, with_aspect, with_aspect - aspect_alone, strict=True):
        least = _SURE * _SURER if one.by in ("mention", "predicate") else _SURE
        if abs(added) >= least and added * own > 0 and added * wholes[text] > 0:
            one.sign = 1 if added > 0 else -1
    return [[one for one in some if one.sign is not None] for some in found]


def _is_open(one: Finding) -> bool:
    return one.sign is None and one.by != "rhetoric" and one.end - one.start <= _LONGEST_PREDICATE
