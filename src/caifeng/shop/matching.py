"""Whether two offers are the same product, variants of one model, or different things."""

from collections.abc import Hashable, Iterator
from typing import Literal

from caifeng.linking import Comparison, Evidence, Matcher, conflict
from caifeng.records import Offer
from caifeng.shop.titles import Product, bundled_vocabulary

Relation = Literal["same", "variant", "different"]


def profile(offer: Offer) -> Product:
    return bundled_vocabulary().read(offer.title, offer.brand)


def relate(left: Product, right: Product) -> tuple[Relation, Comparison]:
    model = Comparison(_model(left, right))
    if model.score < SAME_PRODUCT.threshold:
        return "different", model
    whole = SAME_PRODUCT.compare(left, right)
    return "variant" if whole.conflicts else "same", whole


def _keys(product: Product) -> set[Hashable]:
    branded = {(product.brand, word) for word in product.words}
    return {*product.models, *branded, (product.brand, product.models[:1], product.configuration)}


def _weigh(left: Product, right: Product) -> Iterator[Evidence]:
    yield from _model(left, right)
    theirs = dict(right.configuration)
    for name, values in sorted(left.configuration):
        # A title that names fewer of them may only be shorter.
        if name in theirs and not (values <= theirs[name] or values >= theirs[name]):
            yield conflict(f"{name}: {'+'.join(sorted(values))} against {'+'.join(sorted(theirs[name]))}")


def _model(left: Product, right: Product) -> Iterator[Evidence]:
    if left.brand and right.brand and left.brand != right.brand:
        yield conflict(f"brand: {left.brand} against {right.brand}")
    if bool(left.accessory) != bool(right.accessory):
        yield conflict(f"only one is an accessory: {left.accessory or right.accessory}")
    if left.screen and right.screen and abs(left.screen - right.screen) > 0.5:
        yield conflict("another screen size")
    if left.grades != right.grades:
        yield conflict(f"only one is {' '.join(sorted(left.grades ^ right.grades))}")
    if (left.accessory or left.kind) != (right.accessory or right.kind) and left.kind and right.kind:
        yield Evidence("another kind of thing", -2)
    if left.models and right.models:
        if _names(right, left.models[0]) and _names(left, right.models[0]):
            yield Evidence(f"same model: {left.models[0]}", 3)
        elif _names(right, left.models[0]) or _names(left, right.models[0]):
            yield Evidence("a model code in common", 2)
        else:
            yield conflict(f"model: {left.models[0]} against {right.models[0]}")
    overlap = 2 * len(left.words & right.words) / (len(left.words) + len(right.words) or 1)
    yield Evidence(f"{overlap:.0%} of words in common", round(10 * overlap, 2))


def _names(product: Product, model: str) -> bool:
    """Also with a series written before the code, as `aio520` for `520`."""
    pairs = ((model, own) if len(model) > len(own) else (own, model) for own in product.models)
    return any(
        long == short or (long.endswith(short) and (series := long.removesuffix(short)).isalpha() and len(series) > 1)
        for long, short in pairs
    )


SAME_PRODUCT = Matcher(_keys, _weigh, threshold=6, margin=1)
