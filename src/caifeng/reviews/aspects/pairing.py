"""Which phrase judges which aspect."""

from collections.abc import Iterator
from dataclasses import dataclass

from caifeng.reviews.aspects.phrases import DEGREES, MODIFIERS, Mention, Phrase, mentions, phrases, role, settle
from caifeng.reviews.aspects.tokens import Token
from caifeng.reviews.aspects.vocabulary import OTHER, OVERALL

_UNREAL = frozenset({"wishes", "conditions", "doubts", "hearsay", "others"})
_OPENING = frozenset({"joiners", "contrasts", "degrees", "fillers"})
_LISTED = 6
_REACH = 6
"""The most words between an aspect and its opinion."""


@dataclass(slots=True)
class Finding:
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
        if not clause or clause[-1].role == "questions":
            topics = []
            continue
        settle(clause)
        real = _real_part(clause)
        named = mentions(clause[:real])
        judged = list(_judged(clause[:real], named, topics))
        found += judged
        found += _regrets(clause, real) if real < len(clause) else _left_over(clause, named)
        topics = _topics(clause, named, judged, topics)
    # A heading is left over in its own clause, and may have been judged in a later one.
    return [one for one in found if not (one.by == "mention" and one.aspect and one.aspect.judged)]


def _real_part(clause: list[Token]) -> int:
    """How many words come before a wish, a doubt or hearsay."""
    compared = False
    for at, token in enumerate(clause):
        compared |= token.role in ("than", "worse", "absence")
        if token.role in _UNREAL and not (compared and token.role == "others"):
            return at
    return len(clause)


def _topics(clause: list[Token], named: list[Mention], found: list[Finding], before: list[Mention]) -> list[Mention]:
    """The aspects that the next clause may still be about."""
    if found:
        return [found[-1].aspect] if found[-1].aspect else []
    if named and named[-1].last == len(clause) - 1 and all(t.role in _OPENING for t in clause[: named[0].first]):
        return [*(m for m in before[-_LISTED:] if not m.judged), named[-1]]  # a heading or a list: 拍照效果：
    return before if len(clause) == 1 and not named else []


def _judged(clause: list[Token], named: list[Mention], topics: list[Mention]) -> Iterator[Finding]:
    said = phrases(clause)
    for phrase in said:
        targets = _targets(clause, phrase, named, said)
        if not targets and topics and _goes_on(clause, phrase, topics[-1], named):
            targets = topics[-1:]
        if targets and topics and role(clause, phrase.first - 1) == "both":
            targets = [*(m for m in topics if not m.judged and m not in targets), *targets]
        for target in targets or [None]:
            if target is None and phrase.core.role in ("measure", "unlisted"):
                continue
            start, end = clause[phrase.first].start, clause[phrase.last].end
            yield Finding(_category(phrase, target), target, start, end, _sign(phrase, target), phrase.core.role)
            if target:
                target.judged = True


def _targets(clause: list[Token], phrase: Phrase, named: list[Mention], said: list[Phrase]) -> list[Mention]:
    before = [m for m in named if m.last < phrase.first] or [m for m in named if m.last == phrase.at - 1]
    subject = before[-1] if before and _suits(phrase, before[-1]) else None
    if subject and _describes_a_noun(clause, phrase) and (subject.judged or not _near(phrase, subject)):
        subject = None
    free = subject and not subject.judged and subject.category != OVERALL
    if (following := _object(clause, phrase, named, said)) and not (subject and free and _near(phrase, subject)):
        return _joined(clause, [m for m in named if m.first >= following.first])
    if subject and free:
        return _joined(clause, before[::-1])[::-1]
    noun = _unlisted_noun(clause, phrase)
    return [noun] if noun else [subject] if subject else []


def _describes_a_noun(clause: list[Token], phrase: Phrase) -> bool:
    return role(clause, phrase.last + 2) not in ("", "particles") and clause[phrase.last + 1].word == "的"


def _near(phrase: Phrase, subject: Mention) -> bool:
    return phrase.first - subject.last <= 2


def _suits(phrase: Phrase, subject: Mention) -> bool:
    agrees = phrase.core.category in (None, subject.category)
    if subject.judged:
        return agrees and phrase.first - subject.last <= (3 if phrase.core.role == "measure" else 5)
    if agrees or phrase.core.category == OVERALL:
        return phrase.first - subject.last <= (3 if phrase.core.role == "measure" else _REACH)
    return _near(phrase, subject)


def _object(clause: list[Token], phrase: Phrase, named: list[Mention], said: list[Phrase]) -> Mention | None:
    """An aspect after its opinion: `精致的画面`, `喜欢这个颜色`."""
    following = next((m for m in named if m.first > phrase.last), None)
    if not following:
        return None
    gap = following.first - phrase.last - 1
    attributive = clause[phrase.last + 1].word == "的" or phrase.core.word.endswith("的")
    if not attributive and any(0 < other.first - following.last <= 2 for other in said):
        return None
    if phrase.core.role == "measure" and phrase.first == phrase.at:
        return None
    return following if gap <= (4 if phrase.core.role == "verb" else 3 if attributive else 0) else None


def _joined(clause: list[Token], run: list[Mention]) -> list[Mention]:
    """The first mention, and those listed with it: `画面和配乐`."""
    joined = run[:1]
    for mention in run[1:]:
        left, right = sorted((joined[-1], mention), key=lambda m: m.first)
        between = [token.role for token in clause[left.last + 1 : right.first]]
        listed = "and" in between and len(between) <= 3
        if mention.judged or mention.category == OVERALL or (between and not listed):
            break
        joined.append(mention)
    return joined


def _unlisted_noun(clause: list[Token], phrase: Phrase) -> Mention | None:
    last = phrase.first - 1
    while role(clause, last) in ("fillers", "both"):
        last -= 1
    first = last + 1
    while role(clause, first - 1) == "noun" and last - first < 1:
        first -= 1
    if first > last or phrase.core.role == "verb" or clause[last].end - clause[first].start < 2:
        return None
    return Mention(first, last, clause[first].start, clause[last].end, None, 1)


def _goes_on(clause: list[Token], phrase: Phrase, topic: Mention, named: list[Mention]) -> bool:
    """`屏幕很大，很清晰` is all about the screen. In `物流很快，很满意` the verdict is on the whole."""
    if (named and named[0].first < phrase.first) or phrase.first > 3:
        return False
    if not topic.judged:
        return topic.category != OVERALL
    if phrase.core.category:
        return phrase.core.category == topic.category
    if _describes_a_noun(clause, phrase):
        return False
    return phrase.core.role == "opinion" and all(token.role in _OPENING for token in clause[: phrase.first])


def _category(phrase: Phrase, target: Mention | None) -> str:
    implied = phrase.core.category
    if not target or target.category == OVERALL:
        return implied or OVERALL
    if target.category in (None, OTHER):
        return implied if implied and implied != OVERALL else OTHER
    return target.category or OTHER


def _sign(phrase: Phrase, target: Mention | None) -> int | None:
    sign = phrase.core.sign
    if phrase.core.role == "unlisted":
        return None
    if phrase.core.role == "measure" and target:
        sign = -1 if phrase.excessive or not target.sign else sign * target.sign
    if phrase.negated:
        return -sign if sign else 1
    return sign


def _regrets(clause: list[Token], real: int) -> Iterator[Finding]:
    """`要是电池再大点就好了` faults the battery."""
    if clause[real].role in ("wishes", "conditions") and any(token.role == "regrets" for token in clause[real:]):
        for mention in mentions(clause)[-1:]:
            yield Finding(mention.category or OTHER, mention, clause[real].start, clause[-1].end, -1, "regret")


def _left_over(clause: list[Token], named: list[Mention]) -> Iterator[Finding]:
    """Aspects with no opinion word. They may be there or not (`毫无演技`), or be judged in words that no list holds."""
    for mention, following in zip(named, [*named[1:], None], strict=False):
        if mention.judged or mention.category in (None, OVERALL, OTHER):
            continue
        category = mention.category or OTHER
        first = mention.first
        while role(clause, first - 1) in MODIFIERS:
            first -= 1
        before = {token.role for token in clause[first : mention.first]}
        rest = clause[mention.last + 1 : following.first if following else None]
        after = {token.role for token in rest} - {"particles"}
        if "absence" in before or ("absence" in after and after <= MODIFIERS):
            yield Finding(
                category, mention, clause[first].start, (rest or [mention])[-1].end, -mention.sign or None, "absence"
            )
        elif before & DEGREES and clause[mention.first - 1].word == "有":
            yield Finding(category, mention, clause[first].start, mention.end, mention.sign or None, "presence")
        elif after - MODIFIERS - {"and"} and rest[0].role not in ("and", "particles"):
            yield Finding(category, mention, rest[0].start, rest[-1].end, -1 if "worse" in after else None, "predicate")
        else:
            yield Finding(category, mention, clause[0].start, clause[-1].end, None, "mention")
