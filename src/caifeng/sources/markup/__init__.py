"""Products, films and reviews on a page of any site."""

from caifeng.records import Record
from caifeng.sources.document import Document


def read_markup(document: Document) -> list[Record]:
    return []
