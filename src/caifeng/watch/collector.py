"""Fetches what is watched, through the crawler."""

import time
from collections.abc import Collection

from caifeng.collect.crawls import crawl
from caifeng.crawl.plan import Plan, Run
from caifeng.messages import Message, msg
from caifeng.store import crawls, outcomes
from caifeng.store.folder import Folder
from caifeng.watch import tables
from caifeng.watch.entries import trouble, unread_stories
from caifeng.watch.later_pages import MOST_PAGES, LaterPages
from caifeng.watch.settings import Settings

_SHORTEST_TURN = 300
_FEED_FAULT = msg("Feed {name}: {cause}.")
_TOO_MANY_PAGES = msg("A list had over {n} pages of new stories. Those from {url} on were not read.")
_NO_REPLY = msg("no reply")


def read_feeds(folder: Folder, settings: Settings) -> list[Message]:
    """Fetches each feed or list, and the stories on it that are new. Returns the problems."""
    db, plan = folder.database(), Plan(seeds=tuple(dict.fromkeys(settings.feeds.values())), depth=1)
    with db.transaction():
        number = crawls.begin(db, plan.key)
        if earlier := tables.mark(db, "crawl"):
            tables.note_backlog(db, earlier)  # the last round may have been killed before it could
            if earlier != number:
                crawls.carry_over(db, earlier, number)
        tables.set_mark(db, "crawl", number)
        crawls.reopen_feeds(db, number, plan.seeds)
    began, turn = time.time(), max(settings.every.total_seconds(), _SHORTEST_TURN)
    later = LaterPages(db, number, plan)
    stopped: dict[str, str] = {}
    while (seconds := began + turn - time.time()) >= 1:
        queued = len(later.queued)
        crawled = crawl(folder, plan, Run(again="due", delay=settings.delay, max_seconds=seconds), feeds=later.follow)
        stopped |= {host.host: host.stopped for host in crawled.hosts if host.stopped}
        if len(later.queued) == queued:
            break
    with db.transaction():
        tables.note_backlog(db, number)
    for url in later.left:
        folder.notify(_TOO_MANY_PAGES.filled(n=MOST_PAGES, url=url))
    for name, url in settings.feeds.items():
        if causes := outcomes.unread(db, number, url, began):
            folder.notify(_FEED_FAULT.filled(name=name, cause=unread_stories(causes)))
    problems = [msg("{host}: {cause}.", host=host, cause=cause) for host, cause in stopped.items()]
    troubles = {name: trouble(db, url) for name, url in settings.feeds.items()}
    return problems + [_FEED_FAULT.filled(name=name, cause=cause) for name, cause in troubles.items() if cause]


def read_offers(folder: Folder, settings: Settings, urls: Collection[str]) -> None:
    """Fetches the offers that are due. Each round has others, so its crawl is never resumed and leaves none waiting."""
    db, plan = folder.database(), Plan(seeds=tuple(urls), depth=0)
    with db.transaction():
        crawls.give_up(db, tables.mark(db, "offers crawl") or 0, _NO_REPLY)  # the last round may have been killed
        crawls.start_over(db, number := crawls.begin(db, plan.key))
        tables.set_mark(db, "offers crawl", number)
    crawl(folder, plan, Run(again="due", delay=settings.delay, max_seconds=_SHORTEST_TURN))
    with db.transaction():
        crawls.give_up(db, number, _NO_REPLY)
