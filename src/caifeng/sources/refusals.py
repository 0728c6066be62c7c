"""Challenges, login walls and missing pages that come with status 200, known by signs that any site may show.

A sign alone proves nothing, since articles speak of 验证码 and headers hold login boxes. It counts only on a page
that has little else to say.
"""

import re
from functools import cache
from pathlib import Path

from caifeng.records import Outcome, Reading
from caifeng.sources.document import Document
from caifeng.text.normalise import squeeze

_BARE_BYTES = 24_000
_BARE_LINKS = 8
_BARE_TEXT = 250
_TITLED_TEXT = 700
"""Under a telling title a page may say more, for it often keeps the site's footer."""

_NOT_THE_MESSAGE = "script, style, noscript, template, header, nav, footer, aside, select"
_ADVICE = {
    Outcome.BLOCKED: "the site answered with a check for robots",
    Outcome.LOGIN_NEEDED: "the site asks for a login",
    Outcome.NOT_FOUND: "the site says that there is no such page",
}


def refusal_of(document: Document) -> Reading | None:
    """Why this is not the page that was asked for, if it is not. An ordinary page costs a few microseconds."""
    titled = _sign("title", document.title or "")
    if not titled and not _is_bare(document.page.body):
        return None
    said = message_of(document)
    if len(said) > (_TITLED_TEXT if titled else _BARE_TEXT):
        return None
    if titled:
        # A block may send the visitor on to a login, and its text then tells more than its title.
        shown = _sign("text", said)
        sign = shown if shown and shown[0] is Outcome.BLOCKED and "password" not in document.text else titled
    else:
        sign = None if _has_headline(document) else _sign("text", said) or _sign("source", document.text)
    return refused(document, *sign) if sign else None


def refused(document: Document, outcome: Outcome, sign: str) -> Reading:
    return Reading(title=document.title, refusal=outcome, detail=f"{_ADVICE[outcome]} ({sign})")


def message_of(document: Document) -> str:
    """What the page itself says: its visible text without menus and links."""
    body = document.tree.clone().body
    if body is None:
        return ""
    for node in reversed(body.css(f"{_NOT_THE_MESSAGE}, li a")):
        node.decompose()
    return squeeze(body.text(separator=" "))


def _is_bare(body: bytes) -> bool:
    return len(body) < _BARE_BYTES and len(body.split(b"</a>", _BARE_LINKS)) <= _BARE_LINKS


def _has_headline(document: Document) -> bool:
    """A news flash is short too, but it has a heading of its own, which the title repeats."""
    heading = document.tree.css_first("h1, h2")
    words = squeeze(heading.text()) if heading else ""
    return len(words) >= 8 and words in (document.title or "")


def _sign(place: str, text: str) -> tuple[Outcome, str] | None:
    found = _patterns(place).search(text)
    return (Outcome[found.lastgroup], found[found.lastgroup]) if found and found.lastgroup else None


@cache
def _patterns(place: str) -> re.Pattern[str]:
    sections = Path(__file__).with_name("refusal_signs.txt").read_text(encoding="utf-8").split("\n[")[1:]
    groups = []
    for heading, *lines in map(str.splitlines, sections):
        outcome, _, where = heading.rstrip("]").rpartition(" ")
        if where == place:
            groups.append(f"(?P<{Outcome(outcome).name}>{'|'.join(filter(None, lines))})")
    signs = "|".join(groups)
    if place == "title":
        signs = rf"(?:^|[-_|–—·] ?)(?:{signs})[.…!！?？。 ]*(?:$|[-_|–—·])"
    return re.compile(signs, re.IGNORECASE)
