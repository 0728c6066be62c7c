from typing import NamedTuple


class Site(NamedTuple):
    name: str
