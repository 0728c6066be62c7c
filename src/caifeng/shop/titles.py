"""What an offer's title says about the product."""

import re
from collections import defaultdict
from collections.abc import Sequence

import msgspec
import rjieba

from caifeng.records import Offer
from caifeng.shop.measures import Measures
from caifeng.shop.models import MARK, Model, read_models
from caifeng.shop.vocabulary import Mention, Vocabulary, vocabulary
from caifeng.text.normalise import fold

LONGEST = 300
"""Characters of a title that are read. Shops allow about half as many."""
_BANNER = re.compile(r"^(?:\s*(?:【[^】]*】|\[[^\]]*\]))+")
_TWO_NAMES = re.compile(r"([一-鿿]{2,6}) ?\(([a-z][a-z .&'-]*)\)|([a-z][a-z.&'-]+)/([一-鿿]{2,4})")
_FIRST_WORD = re.compile(r"[一-鿿]{2,4}(?=[ a-z\d])|[a-z]{3,}(?= ?[一-鿿])")
_SPECIFIED = re.compile(
    r"(?<![a-z\d])[ir][3579](?![a-z\d])|\d(?:gb?)?\+\d+[gt]|\d[gb]内存|酷睿|奔腾|赛扬|锐龙|骁龙|麒麟|独显|核显|[双四六八]核"
)
_BUNDLE = re.compile(r"\+ ?[^\W\da-z]|套装|套餐|礼盒|套组")
_PHRASE = re.compile(r"(?:[^\W_]|(?<=[a-z]) (?=[a-z])|(?<=[a-z\d]) (?=[^\W\da-z_])(?<![^ -~] )|[+#.&/、·-])+")
_PUBLISHER = re.compile(r"([一-鿿]{4})出版社")
_NAME_WEIGHT = 0.8
"""A name goes on until its words weigh this much."""
_FACTS = {
    "isbn": ("isbn", "ISBN", "国际标准书号ISBN"),
    "author": ("author", "作者"),
    "publisher": ("publisher", "出版社"),
}

Pairs = tuple[tuple[str, str], ...]


class Title(msgspec.Struct, frozen=True, array_like=True, gc=False):
    text: str
    """Folded, without sales talk, and with one spelling for each known word."""
    brand: str | None
    kind: str | None
    accessory: bool
    """Whether it is made for another product."""
    kinds: tuple[str, ...]
    """What it might be taken for, the likeliest first."""
    models: tuple[Model, ...]
    grades: tuple[str, ...]
    stray_grades: tuple[str, ...]
    """Named so late that they may be another product's."""
    lines: tuple[str, ...]
    """The brand's own, such as `thinkpad`."""
    screens: tuple[float, ...]
    isbn: str | None
    name: tuple[str, ...]
    """The opening words, which tell it from the maker's other goods."""
    words: tuple[str, ...]
    divisions: Pairs
    """What makes it another thing, such as a book's volume."""
    configuration: Pairs
    """What makes it a variant, such as memory or pack size."""
    quantity: tuple[float, str] | None


def read_offer(offer: Offer, known: Vocabulary | None = None) -> Title:
    given = {**offer.extra, **offer.specs}
    facts = {fact: str(given[name]) for fact, names in _FACTS.items() for name in names if given.get(name)}
    return read(offer.title, offer.brand, known, is_book=bool(facts) or "图书" in (offer.category or ""), **facts)


def read(
    title: str,
    brand: str | None = None,
    known: Vocabulary | None = None,
    *,
    is_query: bool = False,
    is_book: bool = False,
    isbn: str = "",
    author: str = "",
    publisher: str = "",
) -> Title:
    """A query names its kind last. The arguments after that are what the shop says beside the title."""
    known = known or vocabulary()
    whole = " ".join(fold(title[:LONGEST].replace("™", " ")).split())
    body = _BANNER.sub("", whole).strip() or whole
    banner = whole.removesuffix(body)
    mentions = known.mentions(body)
    asides = [found.span() for found in known.aside.finditer(body)]
    kinds = ("图书",) if is_book else _kinds(body, mentions, asides, known)
    kind = kinds[0] if kinds else None
    maker = None if kind == "图书" else _brand(body, banner, mentions, asides, brand, kind, known)
    if is_query:
        kind = next((m.name for m in reversed(mentions) if m.role == "kind"), None)
        maker = _listed_brand(_brands(mentions, known), known)
    department = known.department.get(kind or "")
    # Without a maker or a kind, as with most books, the name is all that there is.
    by_name = department == "books" or not (kind or maker or is_query)
    own = _own_text(body, mentions, [] if by_name or department == "accessories" else asides, by_name)
    measures = Measures(f"{own} {isbn}" if isbn else own, kind, known)
    models, grades, rest = ((), {}, measures.rest) if by_name else read_models(measures.rest, known)
    if maker:
        rest = rest.replace(maker, " ")
    if department == "devices":  # the rest of such a code stands for the configuration
        models = tuple(model._replace(compound=n) for n, model in enumerate(models))
    chosen = _chosen(whole, mentions, department, known)
    divisions = measures.divisions | {name: chosen.pop(name) for name in known.divisions & chosen.keys()}
    if house := _PUBLISHER.search(f"{fold(publisher)} {body}"):
        divisions["publisher"] = house[1]
    if writer := re.search(r"[一-鿿]{2,}", re.sub(r"[(\[【].*?[)\]】]", "", fold(author[:LONGEST]))):
        divisions["author"] = writer[0][:2]
    return Title(
        text=spelled(body, mentions) + (f" {spelled(banner, known.mentions(banner))}" if banner else ""),
        brand=maker,
        kind=kind,
        accessory=department == "accessories",
        kinds=kinds,
        models=models,
        grades=tuple(grade for grade, sure in grades.items() if sure),
        stray_grades=tuple(grade for grade, sure in grades.items() if not sure),
        lines=tuple({m.name: None for m in mentions if known.brand_of_line.get(m.name, "") == maker and m.name in own}),
        screens=measures.screens,
        isbn=measures.isbn,
        name=_name(rest, None if by_name else kind, known),
        words=tuple(dict.fromkeys(cut(rest))),
        divisions=tuple(sorted(divisions.items())),
        configuration=tuple((measures.configuration | chosen).items()),
        quantity=measures.quantity,
    )


def cut(text: str) -> list[str]:
    return [word for word in rjieba.cut(text) if word[0].isalnum()]


def spelled(text: str, mentions: Sequence[Mention]) -> str:
    """With each known word in its first spelling, and no sales talk."""
    parts, done = [], 0
    for start, end, role, name in mentions:
        parts += text[done:start], " " if role == "talk" else name
        done = end
    return "".join(parts) + text[done:]


def _own_text(text: str, mentions: Sequence[Mention], asides: Sequence[tuple[int, int]], by_name: bool) -> str:
    """What the title says of the thing itself."""
    for start, end in asides:
        text = text[:start] + " " * (end - start) + text[end:]
    kept = (mention for mention in mentions if text[mention.start] != " " and (not by_name or mention.role == "talk"))
    blank = (m._replace(role="talk") if m.role in ("choice", "brand") else m for m in kept)
    return spelled(text, list(blank))


def _within(place: int, spans: Sequence[tuple[int, int]]) -> bool:
    return any(start <= place < end for start, end in spans)


def _kinds(
    text: str, mentions: Sequence[Mention], asides: Sequence[tuple[int, int]], known: Vocabulary
) -> tuple[str, ...]:
    """Each mention votes. Chinese puts the head of a phrase last, and sellers put the main thing first."""
    votes: defaultdict[str, float] = defaultdict(float)
    specified = _SPECIFIED.search(text) is not None
    starts = {mention.start for mention in mentions if mention.role == "kind"}
    for start, end, role, name in mentions:
        if role == "kind":
            department = known.department[name]
            vote = 1 + 20 / (10 + start)
            if department == "devices":
                vote *= (3 if specified else 0.5) * (0.3 if name == "电脑" else 1)
            elif department == "parts" and text[max(0, start - 2) : start].strip().endswith(("g", "b", "t", "大")):
                vote *= 0.3
            vote *= 0.25 if end in starts else 1 if text[end : end + 1].isalpha() else 1.5
            extra = text[start - 1 : start] in ("+", "带") or text[end : end + 1] == "+" or _within(start, asides)
            votes[name] += vote * (0.1 if extra else 1)
        elif hinted := known.hinted_kind.get(name):
            votes[hinted] += 0.8 if hinted == "图书" else 0.6
    least = 0.3 * max(votes.values(), default=0)
    return tuple(kind for kind in sorted(votes, key=votes.__getitem__, reverse=True) if votes[kind] >= least)


def _brand(
    text: str,
    banner: str,
    mentions: Sequence[Mention],
    asides: Sequence[tuple[int, int]],
    stated: str | None,
    kind: str | None,
    known: Vocabulary,
) -> str | None:
    named = [(start, name) for start, name in _brands(mentions, known) if not _within(start, asides)]
    opening = next((m.end for m in mentions if m.role == "talk" and not m.start), 0)
    head = text[opening:].lstrip()
    stated = brand_named(stated, known)
    if named and named[0][0] <= len(text) - len(head):
        stated = None
    elif pair := _TWO_NAMES.match(head):
        return brand_named(pair[0], known)
    elif stated and stated in text:
        return stated
    first = _FIRST_WORD.match(head)
    unlisted = first[0] if first and kind and _is_name(first[0], known) else None
    if named and not (unlisted and (named[0][0] > 15 or known.department.get(kind or "") == "accessories")):
        return _listed_brand(named, known)
    return stated or next((name for _, name in _brands(known.mentions(banner), known)), unlisted)


def _listed_brand(named: Sequence[tuple[int, str]], known: Vocabulary) -> str | None:
    start, maker = named[0] if named else (0, None)
    return next((name for at, name in named if (maker, name) in known.offshoots and at < start + 15), maker)


def _brands(mentions: Sequence[Mention], known: Vocabulary) -> list[tuple[int, str]]:
    named = ((m.start, m.name if m.role == "brand" else known.brand_of_line.get(m.name)) for m in mentions)
    return [(start, name) for start, name in named if name and not (start and name in known.only_first)]


def brand_named(text: str | None, known: Vocabulary) -> str | None:
    """The brand that a shop's field or a filter means, such as `华为（HUAWEI）`."""
    folded = fold((text or "")[:LONGEST])
    mentions = known.mentions(folded)
    if listed := _brands(mentions, known):
        return listed[0][1]
    name = re.search(r"[一-鿿]{2,}", folded) or re.search(r"[a-z][a-z\d&'-]+", folded)
    return name[0] if name and not any(mention.role == "kind" for mention in mentions) else None


def _is_name(word: str, known: Vocabulary) -> bool:
    return not known.mentions(word) and all(known.spread.get(part, 0) < 8 or len(part) == 1 for part in cut(word))


def _chosen(text: str, mentions: Sequence[Mention], department: str | None, known: Vocabulary) -> dict[str, str]:
    chosen = dict.fromkeys(known.always_chosen, "")
    chosen |= {known.choice_of[mention.name]: mention.name for mention in mentions if mention.role == "choice"}
    bundled = _BUNDLE.search(text) and not any(mention.name in ("键鼠", "电力猫") for mention in mentions)
    return chosen | {"bundle": "套装" if bundled else ""}


def _name(text: str, kind: str | None, known: Vocabulary) -> tuple[str, ...]:
    words: dict[str, None] = {}
    for phrase in _PHRASE.findall(text.partition(MARK)[0]):
        before, named, _ = phrase.partition(kind) if kind else (phrase, "", "")
        words |= dict.fromkeys(cut(before))
        if sum(map(known.weight, words)) >= _NAME_WEIGHT or (named and words):
            break
    return tuple(words)
