"""The two things that a clause can hold: mentions of aspects, and opinion phrases."""

from msgspec import Struct

from caifeng.reviews.aspects.tokens import Token
from caifeng.reviews.aspects.vocabulary import OTHER, OVERALL

ASPECTS = frozenset({"aspect", "attribute"})
DEGREES = frozenset({"degrees", "excess"})
NEGATIONS = frozenset({"negations", "absence"})
MODIFIERS = DEGREES | NEGATIONS | {"fillers", "both"}
_CORES = frozenset({"opinion", "measure", "verb", "modal"})
_HEADS = _CORES | {"unlisted"}
TELLING = _CORES | ASPECTS | DEGREES | {"trait", "suffixes"}
"""A clause with none of these holds no mention and no phrase."""
_CLOSING = frozenset({"", "particles", "endings", "reversals", "and"})
_AFTER_A_PREDICATE = _CLOSING | _CORES | MODIFIERS | ASPECTS
_BEFORE_A_PREDICATE = _AFTER_A_PREDICATE | {"noun", "trait", "joiners", "contrasts", "both"}
_ADVERBS = ("好", "多", "大", "小", "明显", "严重", "全面")
_NOT_YET = ("没", "没有", "未有", "还未有", "尚未")
_COMPARED = 8
"""The most words that a comparison spans, as in `没有我上次买的那个好`."""


class Mention(Struct, gc=False):
    first: int
    last: int
    """Indexes into the clause, both included."""
    start: int
    end: int
    category: str | None
    """None for a noun that no list holds."""
    sign: int | None
    """Whether more of it is better. None where that is not known."""
    judged: bool = False


class Phrase(Struct, gc=False):
    first: int
    at: int
    last: int
    core: Token
    negated: bool
    excessive: bool
    """As in `有点大`: a complaint, whichever way is usually better."""


def role(clause: list[Token], at: int) -> str:
    return clause[at].role if 0 <= at < len(clause) else ""


def settle(clause: list[Token]) -> None:
    """Decides the words that can play two parts. From the right, because each depends on what follows it."""
    after = ""
    for at in range(len(clause) - 1, -1, -1):
        token = clause[at]
        part = token.role
        if after == "suffixes" and len(token.word) > 1:
            token.role = part if part in ASPECTS and token.category != OVERALL else "noun"
            clause[at + 1].role, clause[at + 1].sign = "attribute", -1 if token.sign < 0 else 1
        elif part in _CORES:
            token.role = _part(clause, at)
        elif part == "aspect" and len(token.word) == 1 and _is_stray(clause, at + 1):
            token.role = "word"  # part of a name that jieba does not know
        elif part == "trait":
            token.role = "aspect" if _is_subject(clause, at) else "opinion"
        elif at and clause[at - 1].role in DEGREES and _is_adjective(clause, at):
            token.role = "unlisted"
        after = token.role


def _is_adjective(clause: list[Token], at: int) -> bool:
    """Anything is, between `偏` or `有点` and the end of a clause."""
    framed = role(clause, at - 1) == "excess" and role(clause, at + 1) in _CLOSING
    return clause[at].role == "adjective" or (framed and clause[at].role in ("word", "noun"))


def _is_stray(clause: list[Token], at: int) -> bool:
    return role(clause, at) in ("word", "noun") and len(clause[at].word) == 1


def _is_subject(clause: list[Token], at: int) -> bool:
    """`噪音很小` is about the noise, while `没有噪音` is itself the opinion."""
    ahead = at + 1
    while role(clause, ahead) in MODIFIERS:
        ahead += 1
    if role(clause, ahead) in _CLOSING and role(clause, ahead - 1) == "absence":
        return True  # 一点噪音都没有
    if role(clause, ahead) not in ("measure", "attribute") and role(clause, at - 1) in MODIFIERS:
        return False
    return role(clause, at - 1) != "absence" and role(clause, ahead) in _CORES | {"attribute"}


def _part(clause: list[Token], at: int) -> str:
    token, before, after = clause[at], role(clause, at - 1), role(clause, at + 1)
    if token.role == "modal":
        return "opinion" if after in _CLOSING and (len(token.word) > 1 or before in DEGREES) else "word"
    if token.word in _ADVERBS and after in _CORES | {"adjective"} and _is_adverb(token, before, clause[at + 1]):
        return "degrees"
    if token.word == "好" and after in NEGATIONS | {"fillers"} and before in ("", "joiners", "contrasts"):
        return "degrees"  # 好不方便
    if token.role == "measure" and after in ASPECTS and before in ("absence", "and", "", "particles"):
        return "fillers"  # 没有小赠品, 多功能
    if token.role == "measure" and after not in _AFTER_A_PREDICATE:
        return token.role if before in DEGREES | NEGATIONS else "word"
    if len(token.word) > 1 or before in DEGREES | NEGATIONS:
        return token.role
    if at and after and clause[at - 1].word == clause[at + 1].word == "的":
        return "word"  # a noun: 充满想象力的神的世界
    if after in _CLOSING and any(earlier.role == "than" for earlier in clause[:at]):
        return token.role
    return token.role if before in _BEFORE_A_PREDICATE and after in _AFTER_A_PREDICATE else "word"


def _is_adverb(token: Token, before: str, following: Token) -> bool:
    """`好卡` and `有点小贵`, but not `很好用心` or `屏幕大清晰`."""
    if following.word == token.word or before == "degrees":
        return False
    return token.word not in ("多", "大", "小") or before not in ASPECTS


def mentions(clause: list[Token]) -> list[Mention]:
    """`物流速度` and `屏幕的色彩` are one mention each, and `画面配乐` is two."""
    found: list[Mention] = []
    for at, token in enumerate(clause):
        if token.role not in ASPECTS:
            continue
        if found and _continues(found[-1], at, clause):
            owner = found[-1]
            owner.last, owner.end = at, token.end
            if owner.category in (None, OTHER) and token.role != "attribute":
                owner.category = token.category or owner.category
            owner.sign = owner.sign if token.role == "attribute" and token.sign > 0 else token.sign
        elif token.category or role(clause, at - 1) == "noun":
            first = at - (token.role == "attribute" and role(clause, at - 1) == "noun")
            sign = None if token.category == OVERALL else token.sign
            found.append(Mention(first, at, clause[first].start, token.end, token.category, sign))
    return found


def _continues(owner: Mention, at: int, clause: list[Token]) -> bool:
    token = clause[at]
    adjacent = at == owner.last + 1 or (at == owner.last + 2 and clause[at - 1].word == "的")
    if not adjacent or owner.category == OVERALL:
        return False
    if token.role == "attribute" and not (token.category and role(clause, at + 1) == "both"):
        return True
    return token.category in (owner.category, OTHER) or owner.category is None


def phrases(clause: list[Token]) -> list[Phrase]:
    found: list[Phrase] = []
    for at, token in enumerate(clause):
        if token.role not in _HEADS:
            continue
        if found and found[-1].at == at - 1 and _are_one_word(clause, at):
            found[-1].last = at
        else:
            phrase = _phrase(clause, at, found[-1].last + 1 if found else 0)
            if found and _shares_absence(clause, found[-1], phrase):
                phrase.first, phrase.negated = found[-1].first, True
            found.append(phrase)
    return found


def _are_one_word(clause: list[Token], at: int) -> bool:
    """Such as `脏乱`, or the two that describe one thing in `精致大气的画面`."""
    first, second = clause[at - 1], clause[at]
    attributive = role(clause, at + 2) in ASPECTS and clause[at + 1].word == "的" and first.role == "opinion"
    return (
        second.role == "opinion" and first.sign == second.sign and (attributive or len(first.word + second.word) == 2)
    )


def _shares_absence(clause: list[Token], before: Phrase, phrase: Phrase) -> bool:
    """`没有卡顿和延迟` denies both."""
    denied = before.negated and clause[before.first].role == "absence" and before.core.sign == phrase.core.sign
    return denied and [token.role for token in clause[before.last + 1 : phrase.at]] in ([], ["and"])


def _phrase(clause: list[Token], at: int, floor: int) -> Phrase:
    first, negations, excessive = at, 0, False
    while first > floor and (part := clause[first - 1].role) in MODIFIERS:
        first -= 1
        negations += part in NEGATIONS
        excessive |= part == "excess"
    if not negations and first > floor:
        first, negations = _comparison(clause, first, at, floor)
    while clause[first].role in ("fillers", "both") and (clause[first].word != "有" or first + 1 < at):
        first += 1
    last = at
    while role(clause, last + 1) in ("endings", "reversals"):
        last += 1
        negations += clause[last].role == "reversals"
    # 偏红 is a complaint, but 有点新意 is not.
    excessive = excessive and not (clause[at].role == "unlisted" and "有" in clause[at - 1].word)
    return Phrase(first, at, last, clause[at], negations % 2 == 1, excessive)


def _comparison(clause: list[Token], first: int, at: int, floor: int) -> tuple[int, bool]:
    """Where a phrase such as `没有想象中那么差` or `不比上一代快` starts, and whether that negates it."""
    standard = first < at and any(token.word in ("那么", "这么") for token in clause[first:at])
    for back in range(first - 1, max(floor, first - _COMPARED) - 1, -1):
        part = clause[back].role
        standard |= part in ("standards", "others")
        if part == "than":
            denied = back > floor and clause[back - 1].role in NEGATIONS
            return back - denied, denied
        if part == "worse" or (part in NEGATIONS and standard):
            return back, True
        if part == "absence" and clause[back].word in _NOT_YET and at + 1 == len(clause) and first == at:
            return back, not any(token.role in ASPECTS and token.sign < 0 for token in clause[back:at])
    return first, False
