"""A need's text, the reader's marks on it, and the part that is not yet understood."""

import re

from msgspec.structs import replace

from caifeng.reader.products import ProductWord, product_words
from caifeng.shop.analysis.advice import facts, phrases, terms
from caifeng.shop.analysis.vocabulary import ListedWord, Vocabulary, cut

_BESIDE = "accessory for", "must-have", "use", "refused"
"""The roles of a kind or a brand that is named and is not the goods."""
SURE = 0.6


class Wording:
    """Words that are understood are blanked in `rest`, so that offsets hold and later steps see only the others."""

    def __init__(self, text: str, known: Vocabulary) -> None:
        self.text, self.rest, self.known = text, text, known
        [self.marks] = product_words([text], needs=True)

    def blank(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + " " * (end - start) + self.rest[end:]

    def take_with_mark(self, start: int, end: int) -> None:
        """What else a must-have's phrase holds, as 上网 in 插卡上网, is not a second demand."""
        self.soften(start, end)
        self.blank(start, end)

    def soften(self, start: int, end: int) -> None:
        """Makes mere features of the must-haves that are marked here."""
        self.marks = [
            replace(own, role="feature")
            if own.role == "must-have" and own.start < end and start < own.start + len(own.text)
            else own
            for own in self.marks
        ]

    def mark_at(self, place: int) -> ProductWord | None:
        return next((own for own in self.marks if own.start <= place < own.start + len(own.text)), None)

    def is_judged(self, end: int) -> bool:
        """Whether the word that ends here is judged, as in 电池耐用."""
        return terms.opens_with_judgement(self.text[end : end + 3]) or any(
            own.span[0] < end < own.span[1] for own in facts.leans(self.text)
        )

    def is_wish(self, start: int, end: int) -> bool:
        """Whether a phrase is judged, holds a judgement or is part of one. The 小 of 小键盘 is none."""
        if any(own.start <= start and end <= own.end for own in terms.judgements(self.text)):
            return True
        words = cut(self.text[start:end])
        return self.is_judged(end) or any(own.word in words for own in terms.judgements(self.text[start:end]))

    def is_beside(self, named: ListedWord) -> bool:
        mark = self.mark_at(named.end - 1)
        return self.is_linked(named) or bool(mark and mark.role in _BESIDE)

    def is_linked(self, named: ListedWord) -> bool:
        return bool(re.search(rf"(?:{terms.any_listed('links')}) ?$", self.text[: named.start]))

    def telling(self, text: str) -> list[str]:
        return [word.text for word in phrases.telling(text, self.known)]


def span_of(mark: ProductWord) -> tuple[int, int]:
    return mark.start, mark.start + len(mark.text)
