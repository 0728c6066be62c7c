"""The findings of a review, clause by clause: each phrase with its aspect, its category and its sign."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

import rjieba
from msgspec import Struct

from caifeng.reviews.aspects.phrases import (
    ASPECTS,
    DEGREES,
    MODIFIERS,
    NEGATIONS,
    TELLING,
    Mention,
    Phrase,
    mentions,
    phrases,
    role,
    settle,
)
from caifeng.reviews.aspects.targets import describes_a_noun, targets_of
from caifeng.reviews.aspects.tokens import Token
from caifeng.reviews.aspects.vocabulary import OTHER, OVERALL

_UNREAL = frozenset({"wishes", "conditions", "doubts", "hearsay", "others"})
_COMPARING = frozenset({"than", "worse", "absence"})
_OPENING = frozenset({"joiners", "contrasts", "degrees", "fillers"})
_HEADING = _OPENING | ASPECTS | {"and", "noun", "particles"}
_GRADING = DEGREES | NEGATIONS | {"adjective", "than"}
_LISTED = 6
"""The most aspects that one phrase judges across commas."""
_role = attrgetter("role")


class Finding(Struct, gc=False):
    category: str
    aspect: Mention | None
    start: int
    end: int
    sign: int | None
    """None where the lists do not know the words, and a model must say."""
    by: str
    """What kind of word or rule gave it."""


def findings(clauses: list[list[Token]]) -> list[Finding]:
    topics: list[Mention] = []
    found: list[Finding] = []
    for clause in clauses:
        if TELLING.isdisjoint(map(_role, clause)):
            topics = topics and _topics(clause, [], [], topics)
            continue
        settle(clause)
        real, every = _real_part(clause), mentions(clause)
        named = every if real == len(clause) else [mention for mention in every if mention.last < real]
        judged = list(_judged(clause[:real], named, topics))
        found += judged
        if every:
            found += _unreal(clause, every) if real < len(clause) else _left_over(clause, named)
        topics = _topics(clause, named, judged, topics)
    # A heading is left over in its own clause, and may have been judged in a later one.
    return [one for one in found if not (one.by == "mention" and one.aspect and one.aspect.judged)]


def _real_part(clause: list[Token]) -> int:
    """How many words come before a wish, a doubt or hearsay."""
    if clause[-1].role in ("questions", "regrets"):
        return 0
    for at, token in enumerate(clause):
        if token.role in _UNREAL and (token.role != "others" or _COMPARING.isdisjoint(map(_role, clause[:at]))):
            return at
    return len(clause)


def _topics(clause: list[Token], named: list[Mention], found: list[Finding], before: list[Mention]) -> list[Mention]:
    """The aspects that the next clause may still be about."""
    if found:
        return [last] if (last := found[-1].aspect) and last.category != OVERALL else []
    if named and _HEADING.issuperset(map(_role, clause)):
        return [*(m for m in before[-_LISTED:] if not m.judged), named[-1]]  # a heading or a list: 拍照效果：
    return before if len(clause) == 1 and not named else []


def _judged(clause: list[Token], named: list[Mention], topics: list[Mention]) -> Iterator[Finding]:
    said = phrases(clause)
    for phrase in said:
        if describes_a_noun(clause, phrase) and _names_a_sort(clause, phrase):
            continue
        targets = targets_of(clause, phrase, named, said)
        if not targets and topics and _goes_on(clause, phrase, topics[-1], named):
            targets = topics[-1:]
        if targets and topics and role(clause, phrase.first - 1) == "both":
            targets = [
                *(m for m in topics if not m.judged and all(m.category != t.category for t in targets)),
                *targets,
            ]
        judged: Sequence[Mention | None] = targets
        for target in judged or [None]:
            if target is None and phrase.core.role in ("measure", "unlisted") and not phrase.core.category:
                continue
            start, end = clause[phrase.first].start, clause[phrase.last].end
            yield Finding(_category(phrase, target), target, start, end, _sign(phrase, target), phrase.core.role)
            if target:
                target.judged = True


def _names_a_sort(clause: list[Token], phrase: Phrase) -> bool:
    """`一般的游戏` and `比便宜的手机` judge nothing."""
    ordinary = phrase.core.role == "opinion" and not phrase.core.sign and len(phrase.core.word) == 2
    return (ordinary and phrase.first == phrase.at) or clause[phrase.first].role == "than"


def _goes_on(clause: list[Token], phrase: Phrase, topic: Mention, named: list[Mention]) -> bool:
    """`屏幕很大，很清晰` is all about the screen. In `物流很快，很满意` the verdict is on the whole."""
    if (named and named[0].first < phrase.first) or phrase.first > 3:
        return False
    if not topic.judged:
        return topic.category != OVERALL
    if phrase.core.category:
        return phrase.core.category == topic.category and topic.sign != -1
    if describes_a_noun(clause, phrase):
        return False
    return phrase.core.role == "opinion" and _OPENING.issuperset(map(_role, clause[: phrase.first]))


def _category(phrase: Phrase, target: Mention | None) -> str:
    implied = None if target and phrase.core.role == "measure" else phrase.core.category
    if not target or target.category == OVERALL:
        return implied or OVERALL
    if target.category in (None, OTHER):
        return implied if implied and implied != OVERALL else OTHER
    return target.category or OTHER


def _sign(phrase: Phrase, target: Mention | None) -> int | None:
    sign = phrase.core.sign
    if phrase.core.role == "unlisted":
        return -1 if phrase.excessive and not phrase.negated else None
    if phrase.core.role == "measure" and target:
        if target.sign is None and not phrase.excessive:
            return None  # a light phone is good, and a light wind may not be
        sign = -1 if phrase.excessive or not target.sign else sign * target.sign
    if phrase.negated:
        return -sign if sign else 1
    return sign


def _unreal(clause: list[Token], named: list[Mention]) -> Iterator[Finding]:
    """Of wishes, only a regret judges: `电池再大点就好了`. A question or an `如果` may be rhetorical."""
    roles = {token.role for token in clause}
    if "regrets" in roles or roles.isdisjoint({"wishes", "hearsay"}):
        sign, by = (-1, "regret") if "regrets" in roles else (None, "rhetoric")
        for mention in named:
            if not mention.judged and mention.category and mention.category != OVERALL:
                yield Finding(mention.category, mention, clause[0].start, clause[-1].end, sign, by)


def _left_over(clause: list[Token], named: list[Mention]) -> Iterator[Finding]:
    """Aspects with no opinion word. They may be there or not (`毫无演技`), or be judged in words that no list holds."""
    for n, mention in enumerate(named, 1):
        if mention.judged or mention.category in (None, OVERALL, OTHER):
            continue
        following = named[n] if n < len(named) else None
        category = mention.category or OTHER
        first = mention.first
        while role(clause, first - 1) in MODIFIERS:
            first -= 1
        before = {token.role for token in clause[first : mention.first]}
        rest = clause[mention.last + 1 : following.first if following else None]
        after = {token.role for token in rest} - {"particles"}
        if "absence" in before and _is_a_thing(clause[mention.first]):
            yield Finding(category, mention, clause[first].start, mention.end, -(mention.sign or 0) or None, "absence")
        elif "absence" in after and after <= MODIFIERS and not following:
            yield Finding(category, mention, rest[0].start, rest[-1].end, -(mention.sign or 0) or None, "absence")
        elif before & DEGREES and clause[mention.first - 1].word == "有":
            yield Finding(category, mention, clause[first].start, mention.end, mention.sign or None, "presence")
        elif after - MODIFIERS - {"and"} and rest[0].role not in ("and", "particles") and "opinion" not in after:
            by = "predicate" if after.isdisjoint(_GRADING) else "graded"
            yield Finding(category, mention, rest[0].start, rest[-1].end, -1 if "worse" in after else None, by)
        else:
            yield Finding(category, mention, clause[0].start, clause[-1].end, None, "mention")


def _is_a_thing(token: Token) -> bool:
    """`没有赠品` is a complaint, and `没有玩游戏` is not."""
    return bool(rjieba.tag(token.word)[0][1] != "v")
