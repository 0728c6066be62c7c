"""The two things that a clause can hold: mentions of aspects, and opinion phrases."""

from dataclasses import dataclass

from caifeng.reviews.aspects.tokens import Token
from caifeng.reviews.aspects.vocabulary import OTHER, OVERALL

ASPECTS = frozenset({"aspect", "fault", "attribute"})
_CORES = frozenset({"opinion", "measure", "verb"})
_DEGREES = frozenset({"degrees", "excess"})
_NEGATIONS = frozenset({"negations", "absence"})
_MODIFIERS = _DEGREES | _NEGATIONS | {"fillers"}
_COMPARED = 8
"""The most words between `没有` and its adjective, as in `没有我上次买的那个好`."""


@dataclass(slots=True)
class Mention:
    first: int
    last: int
    """Indexes into the clause, both included."""
    start: int
    end: int
    category: str | None
    """None for a bare attribute such as `效果`, and for a noun that no list holds."""
    sign: int
    role: str
    judged: bool = False


@dataclass(slots=True)
class Phrase:
    first: int
    last: int
    core: Token
    negated: bool
    excessive: bool
    """As in `有点大`: a complaint, whichever way is usually better."""
    graded: bool


def mentions(clause: list[Token]) -> list[Mention]:
    """`物流速度` and `屏幕的色彩` are one mention each, and `画面配乐` is two."""
    found: list[Mention] = []
    for at, token in enumerate(clause):
        if token.role not in ASPECTS:
            continue
        if found and _continues(found[-1], at, clause):
            owner = found[-1]
            owner.last, owner.end = at, token.end
            if owner.category in (None, OTHER) or (token.role == "fault" and token.category):
                owner.category = token.category
            if token.role != "attribute":
                owner.sign, owner.role = min(token.sign, owner.sign), token.role
        else:
            found.append(Mention(at, at, token.start, token.end, token.category, token.sign, token.role))
    return found


def _continues(owner: Mention, at: int, clause: list[Token]) -> bool:
    token = clause[at]
    adjacent = at == owner.last + 1 or (at == owner.last + 2 and clause[at - 1].word == "的")
    if not adjacent or owner.category == OVERALL:
        return False
    return token.role == "attribute" or token.category in (owner.category, OTHER) or owner.category is None


def phrases(clause: list[Token]) -> list[Phrase]:
    found: list[Phrase] = []
    for at, token in enumerate(clause):
        if token.role in _CORES or (token.role == "adjective" and at and clause[at - 1].role in _DEGREES):
            following = clause[at + 1].role if at + 1 < len(clause) else None
            if token.word in ("好", "多", "大", "可以") and following in (*_CORES, "adjective", "degrees"):
                continue  # an adverb here: 好卡, 多漂亮
            found.append(_phrase(clause, at, found[-1].last + 1 if found else 0))
    return found


def _phrase(clause: list[Token], at: int, floor: int) -> Phrase:
    first = at
    while first > floor and (clause[first - 1].role in _MODIFIERS or clause[first - 1].word == "好"):
        first -= 1
    if clause[at].role != "verb" and not any(token.role in _NEGATIONS for token in clause[first:at]):
        first = _comparison(clause, first, at, floor)
    while clause[first].role == "fillers":
        first += 1
    roles = [token.role for token in clause[first:at]]
    negations = roles.count("negations") + roles.count("absence") + roles.count("worse")
    last = at
    while last + 1 < len(clause) and clause[last + 1].role in ("endings", "reversals"):
        last += 1
        negations += clause[last].role == "reversals"
    return Phrase(first, last, clause[at], negations % 2 == 1, "excess" in roles, not _DEGREES.isdisjoint(roles))


def _comparison(clause: list[Token], first: int, at: int, floor: int) -> int:
    """Where a phrase such as `没有想象中那么差` or `比上一代快` starts."""
    for back in range(first - 1, max(floor, first - _COMPARED) - 1, -1):
        role = clause[back].role
        if role in ("than", "worse"):
            return back - 1 if back > floor and clause[back - 1].role == "negations" else back
        if role in _NEGATIONS and any(token.role == "standards" or token.word == "那么" for token in clause[back:at]):
            return back
    return first
