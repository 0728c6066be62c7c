"""The people, organisations and places of news texts."""

from collections.abc import Sequence
from functools import cache

from caifeng.news.analysis.places import prefectures, regions
from caifeng.reader import names as reader


def names(texts: Sequence[str]) -> list[reader.Names]:
    """Returns the names in each text. A listed country, province or prefecture is always a place.

    The model learnt from sports news, where a province that does something is a team. So in 广西启动应急响应 it
    takes 广西 for an organisation, or cannot decide and drops it.
    """
    return reader.names(texts, places=_listed())


@cache
def _listed() -> frozenset[str]:
    """A county counts only with its 县 or 市, since 周宁 and 左权 are people too."""
    whole = (name for name, prefecture in prefectures().items() if name == prefecture or name[-1] in "县市州")
    return frozenset((*regions(), *whole))
