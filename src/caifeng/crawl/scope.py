"""Which URLs belong to a crawl."""

import re
from collections.abc import Iterable
from functools import lru_cache

from caifeng.crawl.plan import Plan
from caifeng.records import Link
from caifeng.text.urls import site_of

_NOT_A_PAGE = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|bmp|ico|svg|css|js|woff2?|ttf|mp[34]|m4a|avi|flv|mkv|mov|wav|webm|m3u8"
    r"|pdf|docx?|xlsx?|pptx?|wps|zip|rar|7z|tgz|tar\.\w+|exe|msi|dmg|apk|deb|iso)$",
    re.IGNORECASE,
)
# With the user's cookies, a visit to one of these could end their session or change their account.
_ACTION = re.compile(r"(?<![a-z])(log_?-?(out|off)|sign_?-?out|unsubscribe|add_?-?to_?-?cart)(?![a-z-])", re.IGNORECASE)
_SIGN_IN = re.compile(r"[/=](log_?in|sign_?(in|up)|register)(\.\w+)?([/?&]|$)", re.IGNORECASE)
_LONGEST_URL = 2000


class Scope:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._sites = {site_of(url) for url in (*plan.seeds, *plan.sites)}
        self._include = [re.compile(pattern) for pattern in plan.include]
        self._exclude = [re.compile(pattern) for pattern in plan.exclude]
        # Most pages repeat the links that are left out.
        self._judged = lru_cache(2**14)(self._judge)

    def widen(self, url: str) -> None:
        """Takes in the site that a seed has moved to."""
        self._sites.add(site_of(url))
        self._judged.cache_clear()

    def holds(self, url: str) -> bool:
        """On one of the sites, or on a subdomain of one."""
        site = site_of(url)
        while site and site not in self._sites:
            site = site.partition(".")[2]
        return (self._plan.any_site or bool(site)) and not self.excludes(url)

    def excludes(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._exclude) or bool(_ACTION.search(url))

    def admitted(self, links: Iterable[Link], parent_depth: int) -> list[Link]:
        """Returns those links of a page that the crawl may follow."""
        judged = self._judged
        return [link for link in links if len(link.url) <= _LONGEST_URL and judged(link.url, link.role, parent_depth)]

    def _judge(self, url: str, role: str, parent_depth: int) -> bool:
        if role == "price":  # a part of its page, which the shop serves from another host
            return not self.excludes(url)
        depth = depth_of(role, parent_depth)
        if self._plan.depth is not None and depth > self._plan.depth:
            return False
        if self._include and role != "feed" and not any(pattern.search(url) for pattern in self._include):
            return False
        # A feed given as a seed often lies on another host than its stories.
        if self.excludes(url) if (role, depth) == ("entry", 1) else not self.holds(url):
            return False
        return not (_NOT_A_PAGE.search(url.partition("?")[0]) or _SIGN_IN.search(url))


def depth_of(role: str, parent_depth: int) -> int:
    """The later pages of a list or an article are as deep as its first, but only seeds have depth 0."""
    return max(parent_depth, 1) if role in ("next", "part", "redirect", "price") else parent_depth + 1
