"""Which aspects of its own clause a phrase judges."""

from caifeng.reviews.aspects.phrases import Mention, Phrase, role
from caifeng.reviews.aspects.tokens import Token
from caifeng.reviews.aspects.vocabulary import OVERALL

_REACH = 6
"""The most words between an aspect and its opinion."""


def targets_of(clause: list[Token], phrase: Phrase, named: list[Mention], said: list[Phrase]) -> list[Mention]:
    """The subject before it, unless it plainly describes what follows. Failing both, a noun that no list holds."""
    before = named and ([m for m in named if m.last < phrase.first] or [m for m in named if m.last == phrase.at - 1])
    if len(before) > 1 and before[-1].category is None and not before[-2].judged and _suits(phrase, before[-2]):
        before.pop()  # in 屏幕的灵敏度很高, what no list holds belongs to the screen
    subject = before[-1] if before and _suits(phrase, before[-1]) else None
    if subject and describes_a_noun(clause, phrase):
        listed = role(clause, phrase.first - 1) == "and"  # 剧情和精致的画面
        subject = None if subject.judged or listed or not _near(phrase, subject) else subject
    free = subject and not subject.judged and subject.category != OVERALL
    if (following := _object(clause, phrase, named, said)) and not (subject and free and _near(phrase, subject)):
        return _joined(clause, [m for m in named if m.first >= following.first])
    if subject and free:
        return _joined(clause, before[::-1])[::-1]
    noun = _unlisted_noun(clause, phrase)
    if not (noun or subject) and describes_a_noun(clause, phrase) and phrase.core.category is None:
        noun = _noun(clause, phrase.last + 2, phrase.last + 2)
    return [noun] if noun else [subject] if subject else []


def describes_a_noun(clause: list[Token], phrase: Phrase) -> bool:
    noun = phrase.last + 2
    return noun < len(clause) and clause[noun - 1].word == "的" and clause[noun].role != "particles"


def _near(phrase: Phrase, subject: Mention) -> bool:
    return phrase.first - subject.last <= 2


def _suits(phrase: Phrase, subject: Mention) -> bool:
    agrees = phrase.core.role == "measure" or phrase.core.category in (None, subject.category)
    if subject.judged:
        return agrees and phrase.first - subject.last <= (3 if phrase.core.role == "measure" else 5)
    if agrees or phrase.core.category == OVERALL:
        return phrase.first - subject.last <= (3 if phrase.core.role == "measure" else _REACH)
    return _near(phrase, subject)


def _object(clause: list[Token], phrase: Phrase, named: list[Mention], said: list[Phrase]) -> Mention | None:
    """An aspect after its opinion: `精致的画面`, `喜欢这个颜色`."""
    if not named or named[-1].first <= phrase.last:
        return None
    following = next(m for m in named if m.first > phrase.last)
    gap = following.first - phrase.last - 1
    attributive = clause[phrase.last + 1].word == "的" or phrase.core.word.endswith("的")
    if not attributive and any(0 < other.first - following.last <= 2 for other in said):
        return None
    if phrase.core.role == "measure" and phrase.first == phrase.at:
        return None
    if gap in (1, 2) and clause[following.first - 1].word in ("是", "在于"):
        return following  # 亮点是配乐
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
    return None if phrase.core.role == "verb" else _noun(clause, last - (role(clause, last - 1) == "noun"), last)


def _noun(clause: list[Token], first: int, last: int) -> Mention | None:
    if role(clause, last) != "noun" or clause[last].end - clause[first].start < 2:
        return None
    return Mention(first, last, clause[first].start, clause[last].end, None, None)
