"""Reads a need such as `3000以内 拍照好 续航长的手机`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from caifeng.reviews.aspects import OVERALL
from caifeng.reviews.aspects.tokens import Token
from caifeng.shop.advice import facts, terms
from caifeng.shop.advice.results import Need
from caifeng.shop.queries import parse
from caifeng.shop.vocabulary import Mention, Vocabulary

_UNLISTED = ("noun", "word")
_MASK = "□"


def read_need(text: str, known: Vocabulary, in_use: Callable[[str], bool] = lambda _: False) -> Need:
    def is_word(word: str) -> bool:
        return word in terms.asking() or word in terms.listed("fillers") | terms.listed("refusals") or in_use(word)

    whole = parse(text, known, is_word)
    plain_words = re.sub("[a-z]+", lambda word: terms.in_chinese(word[0]), whole.words)
    # English names the goods first, where Chinese names them last.
    head, _, tail = plain_words.partition(" with ")
    words, wishes = _wishes(f"{tail} {head}" if tail else head, known)
    words, without = _refused(words, known)
    words = re.sub(_any("fillers"), " ", words)
    mentions = known.mentions(words)
    kind = _kind(words, mentions)
    # A wish may amount to an aspect: a larger battery lasts longer.
    served = [name for key, sign in wishes.items() for name, way in facts.every()[key].serves.items() if way == sign]
    masked = list(words)
    for mention in (own for own in mentions if own.role == "brand" or own == kind):
        masked[mention.start : mention.end] = _MASK * (mention.end - mention.start)
    found = _without_features(terms.tokens("".join(masked), terms.family_of(kind and kind.name, known)))
    rest = list(words)
    for token in _about_aspects(found):
        rest[token.start : token.end] = " " * (token.end - token.start)
    left = re.sub(rf"(?:{_any('settings')})里?(?:使?用)?|(?<!\w)使?用(?!\w)|[^\w.+#]+", " ", "".join(rest))
    plain = parse(left, known, in_use)
    query = replace(plain, kind=kind.name if kind else plain.kind, least=whole.least, most=whole.most)
    return Need(
        query,
        tuple(dict.fromkeys(name for name in (*terms.categories(found), *served) if name != OVERALL)),
        without,
        wishes,
    )


def loosened(need: Need) -> Need:
    """With only the brand, the kind, and models and sizes. Words such as `给妈妈` are in no title."""
    query = need.query
    kept = re.findall(r"[a-z\d][a-z\d.+]*(?:英寸|[寸匹升])?", query.words)
    return replace(need, query=replace(query, words=" ".join(filter(None, (query.brand, *kept, query.kind)))))


def _any(name: str) -> str:
    words = sorted(terms.listed(name), key=len, reverse=True)
    return "|".join(rf"(?<![a-z\d]){word}(?![a-z\d]| \d)" if word.isascii() else word for word in words)


def _refused(words: str, known: Vocabulary) -> tuple[str, tuple[str, ...]]:
    """Takes out `不要苹果` and `拍照无所谓`, and gives the brands that were refused."""
    brands: list[str] = []

    def drop(found: re.Match[str]) -> str:
        named = [own.name for own in known.mentions(found[0]) if own.role == "brand"]
        brands.extend(named)
        # 不要卡 and 不要太贵 ask for something.
        wishes = any(token.role in ("opinion", "trait", "measure") for token in terms.tokens(found[1] or "", None))
        return found[1] if wishes and not named else " "

    pattern = rf"(?:{_any('refusals')}) ?([^\s,;。的]+)|[^\s,;。的]{{1,12}}(?:{_any('shrugs')})"
    return re.sub(pattern, drop, words), tuple(dict.fromkeys(brands))


def _wishes(words: str, known: Vocabulary) -> tuple[str, dict[str, int]]:
    """Takes out `屏幕大` and `小屏`, if the goods have such a fact."""
    kind = _kind(words, known.mentions(words))
    of_kind, wishes, rest = facts.of_kind(kind and kind.name, known), {}, list(words)
    for noun, sign, (start, end) in facts.leans(words):
        if fact := next((fact for fact in of_kind if noun in fact.nouns.split()), None):
            rest[start:end] = " " * (end - start)
            if refusal := re.search(f"(?:{_any('refusals')}) ?$", words[:start]):
                rest[refusal.start() : start] = " " * len(refusal[0])
            else:
                wishes[fact.key] = sign
    asked = _refused(words, known)[0]
    wishes |= {fact.key: 1 for fact in of_kind if any(word in asked for word in fact.asked_by.split())}
    return "".join(rest), wishes


def _kind(words: str, mentions: Sequence[Mention]) -> Mention | None:
    """The last that ends a phrase: in `手机 电池耐用` the battery is judged, and the telephone is wanted."""
    kinds = [own for own in mentions if own.role == "kind"]
    final = [own for own in kinds if not words[own.end : own.end + 1].isalnum()]
    headed = [own for own in final if words[: own.start].endswith("的")]
    return next(reversed(headed or final or kinds[:1]), None)


def _without_features(found: Sequence[Token]) -> list[Token]:
    """`蓝牙` asks for goods that have it, and `蓝牙稳定` for praise of it."""
    kept = []
    for token, following in zip(found, [*found[1:], None], strict=False):
        judged = following and following.start == token.end and following.role not in (*_UNLISTED, *terms.NAMING)
        if token.word in terms.listed("features") and not (judged and following and following.role != "particles"):
            continue
        if asked := terms.asking().get(token.word):
            role = "aspect" if token.role in _UNLISTED else token.role
            token = Token(token.word, token.start, token.end, role, token.sign, asked)
        kept.append(token)
    return kept


def _about_aspects(found: Sequence[Token]) -> list[Token]:
    """The words that name or judge an aspect, and the grammar that hangs on them. The rest is searched for."""

    def is_plain(token: Token) -> bool:
        is_thing = token.category == OVERALL and token.role == "aspect"
        return not terms.category_of(token) and (is_thing or token.role in _UNLISTED)

    taken = {
        n
        for n, token in enumerate(found)
        if terms.category_of(token) or token.word in "的好" or (token.role == "opinion" and len(token.word) > 1)
    }
    for step in (1, -1):
        for n in range(len(found))[::step]:
            if n - step in taken and not is_plain(found[n]):
                first, second = sorted((n, n - step))
                if found[first].end == found[second].start:
                    taken.add(n)
    return [found[n] for n in taken]
