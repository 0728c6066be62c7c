"""Finds the people, organisations and places that a text names."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import rjieba

from caifeng.reader.network import Network, Passage, bundled
from caifeng.reader.spans import Span, decode, pieces

_PARTS_OF_SPEECH = {tag: number for number, tag in enumerate("nr nrt nrfg ns nt nz n j v a m x eng".split(), 1)}
_PAIRS = "()", "（）", "【】", "《》", "“”"
_INSIDE, _SURE = 0.35, 0.65
"""A doubtful character joins a name, but a doubtful name is dropped. Set on the unreported half of the test rows."""


class Names(NamedTuple):
    """Distinct names, verbatim and in the order of their first mention."""

    people: list[str]
    organisations: list[str]
    places: list[str]


def names(texts: Sequence[str], network: Network | None = None, *, places: Container[str] = ()) -> list[Names]:
    """Returns the names in each text. A name among `places` is a place, whatever kind the network takes it for."""
    parts = [(number, piece) for number, text in enumerate(texts) for _, piece in pieces(text)]
    spans: dict[int, list[Span]] = {}
    for positions, scores in (network or bundled("names")).read([passage(piece) for _, piece in parts]):
        spans.update(zip(positions, decode(scores["edges"], scores["kind"], threshold=_INSIDE), strict=True))
    found = [Names([], [], []) for _ in texts]
    for position, (number, piece) in enumerate(parts):
        for span in spans[position]:
            if (name := _trimmed(piece[span.start : span.end])) in places:
                found[number].places.append(name)
            elif span.confidence >= _SURE:
                found[number][span.label].append(name)
    return [Names(*(list(dict.fromkeys(filter(None, kind))) for kind in some)) for some in found]


def _trimmed(name: str) -> str:
    """Removes the joining marks, and the halves of brackets or quotation marks, at a name's ends."""
    lone = "".join(pair for pair in _PAIRS if (pair[0] in name) != (pair[1] in name))
    return name.strip().strip(f"{lone} -·/、，,：:")


def passage(text: str) -> Passage:
    """Marks each character with its word's part of speech and its place in the word, as the dictionary has them."""
    marks = []
    for word, tag in rjieba.tag(text.encode(errors="replace").decode()):
        mark = 4 * _PARTS_OF_SPEECH.get(tag, 0)
        marks += [mark] if len(word) == 1 else [mark + 1, *[mark + 2] * (len(word) - 2), mark + 3]
    return Passage(text, marks)
