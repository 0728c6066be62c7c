"""Whether two offers are the same product, variants of one model, or different things.

A few vetoes are rules. Learnt trees, which `training/matcher/` rebuilds, decide whether any other two are of one
model, and their stated configurations whether they are then the same or variants.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from math import tanh
from pathlib import Path
from typing import TYPE_CHECKING

from caifeng.linking import Evidence, Matcher, conflict
from caifeng.messages import Message, msg
from caifeng.shop.analysis.blocking import keys
from caifeng.shop.analysis.pair_features import Features, pair_features
from caifeng.shop.analysis.profiles import Profile
from caifeng.shop.analysis.titles import Title
from caifeng.shop.analysis.vetoes import against, are_separate_variants, differences, other_network, veto
from caifeng.shop.analysis.vocabulary import Vocabulary
from caifeng.shop.results import Relation

if TYPE_CHECKING:
    from caifeng.learn.trees import BoostedTrees

WEIGHTS, KIND = Path(__file__).parents[1] / "data" / "matcher.npz", "product matcher"
THRESHOLD = 0.5
_HOPELESS = 0.05
"""An offer never joins a product that holds one with which it is as unlikely as this to match."""
_PART_NUMBER = re.compile(r"(?<![a-z\d])(?=[a-z]+\d)(?=(?:[a-z]*\d){3})[a-z\d]{6,}")


def matcher(known: Vocabulary) -> Matcher[Title]:
    """Returns the matcher that tells whether two offers are of one product, whatever their configurations."""
    profile = cache(partial(Profile, known=known))

    def weigh(left: Title, right: Title) -> Iterator[Evidence]:
        if left.isbn and left.isbn == right.isbn:
            chance = 1.0
        elif veto(left, right, known) or are_separate_variants(left, right):
            chance = 0
        else:
            chance = 1 if _are_surely_one(left, right) else _probability(pair_features(profile(left), profile(right)))
        yield Evidence("", chance) if chance > _HOPELESS else conflict("")

    return Matcher(partial(keys, known), weigh, threshold=THRESHOLD, margin=0)


def relate(left: Title, right: Title, known: Vocabulary) -> tuple[Relation, tuple[str, ...]]:
    """Returns the relation of two offers, and the reasons for it."""
    if left.isbn and left.isbn == right.isbn:
        return "variant" if left.condition != right.condition else "same", (msg("same ISBN: {isbn}", isbn=left.isbn),)
    if reason := veto(left, right, known):
        return "different", (reason,)
    ours, theirs = Profile(left, known), Profile(right, known)
    features = pair_features(ours, theirs)
    chance = 1 if _are_surely_one(left, right) else _probability(features)
    percent = f"{int(100 * chance)}%"  # rounded down, or a pair just under the threshold would seem to reach it
    reasons = msg("chance of being one model: {chance}", chance=percent), *_facts(ours, theirs, features)
    if chance < THRESHOLD:
        return "different", reasons
    found = [*differences(left.configuration, right.configuration), *filter(None, [other_network(left, right)])]
    if left.isbn and right.isbn:
        found.append(against("ISBN", left.isbn, right.isbn))
    return "variant" if found else "same", (*found, *reasons)


def _are_surely_one(left: Title, right: Title) -> bool:
    """The reader and the trees know only Chinese titles, so between English ones a shared part number decides."""
    if left.text == right.text:
        return True
    if not all(map(str.isascii, left.words + right.words)):
        return False
    ours, theirs = (_PART_NUMBER.findall(own.text.replace("-", "").replace("/", "")) for own in (left, right))
    return not set(ours).isdisjoint(theirs)


def _probability(features: Features) -> float:
    return 0.5 + 0.5 * tanh(_trees().logit(features) / 2)


@cache
def _trees() -> BoostedTrees:
    from caifeng.learn import weight_files
    from caifeng.learn.trees import BoostedTrees

    return weight_files.read(WEIGHTS, KIND, BoostedTrees.from_arrays)


def _facts(left: Profile, right: Profile, features: Features) -> Iterator[Message]:
    """What a person would look at first to check the verdict."""
    if left.names and right.names:
        ours, theirs = left.names[0].text, right.names[0].text
        yield msg("same model: {model}", model=ours) if features["same names"] else against("model", ours, theirs)
    elif left.names or right.names:
        yield msg("only one names a model: {model}", model=(left.names or right.names)[0].text)
    yield msg("{share} of the words in common", share=f"{features['words found, greater']:.0%}")
