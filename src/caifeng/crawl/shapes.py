"""URLs of one shape are usually pages of one kind."""

import re
from functools import lru_cache

_NUMBER = re.compile(r"\d+")
_ROUTE = re.compile(r"([acmrs]|mod|module|do|act|action|view|route|controller)=[a-z_/]{1,30}")  # index.php?mod=forum
_NAME = re.compile(r"%|[-_+].*[-_+]|(\d+[a-z]+){2}|.{24}", re.IGNORECASE)


@lru_cache(2**14)
def shape_of(url: str) -> str:
    """`https://a.cn/item/red-tea?id=7&ref=x` has the shape `a.cn/item/*?id&ref`."""
    path, _, query = url.partition("?")
    host, *segments = path.split("/")[2:]
    last = len(segments) - 1 - path.endswith("/")
    for n, segment in enumerate(segments):
        stem, dot, suffix = segment.partition(".")
        if _NAME.search(stem) or (0 < n == last and not query and not _NUMBER.search(stem)):
            stem = "*"
        segments[n] = _NUMBER.sub("#", stem) + dot + suffix
    names = sorted(
        {pair if _ROUTE.fullmatch(pair) else _NUMBER.sub("#", pair.partition("=")[0]) for pair in query.split("&")}
    )
    return "/".join((host, *segments)) + (f"?{'&'.join(names)}" if query else "")
