"""Each host's pace and health. The pace is kept in the store, so it holds across processes."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime

from caifeng.messages import Message, msg
from caifeng.records import BEIJING
from caifeng.store import pace
from caifeng.store.database import Database
from caifeng.text.urls import authority_of

LONGEST_WAIT = 300
"""A host that wants a longer rest is left for a later run, unless this one is to wait."""
LONGEST_PATIENT_WAIT = 24 * 3600
NOTICEABLE_WAIT = 10
_LONGEST_SLEEP = 60  # the clock that sleeping counts by stands still while a laptop is shut
_STRIKES = 5


class HostClosedError(Exception):
    """Nothing more is asked of the host in this run. Its URLs stay in the queue."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def long_rests(db: Database) -> dict[str, Message]:
    """Returns why and until when each host rests, for those whose rest is long enough to notice."""
    return {host: _rest_in_words(*rest) for host, rest in pace.rests(db, time.time() + NOTICEABLE_WAIT).items()}


def _rest_in_words(until: float, asked: bool) -> Message:
    end = datetime.fromtimestamp(until + 59, BEIJING)
    when = f"{end:%H:%M}" if end.date() == datetime.now(BEIJING).date() else f"{end:%Y-%m-%d %H:%M}"
    if asked:
        return msg("the site asked us to wait until {when}, Beijing time", when=when)
    return msg("it is resting until {when}, Beijing time", when=when)


class Host:
    def __init__(
        self, name: str, db: Database, delay: float, concurrency: int, patience: float, on_turn: Callable[[], None]
    ) -> None:
        self.name = name
        self.busy = 0
        self.closed: str | None = None
        """Why it is closed."""
        self.resting: str | None = None
        """Why requests have been put off for a noticeable time, and until when."""
        self._patience = patience
        self._db, self._gap, self._width, self._on_turn = db, delay, concurrency, on_turn
        self._waiting = self._strikes = 0
        self._strict = False
        self._not_before = self._asked_store = 0.0

    @property
    def free(self) -> bool:
        """Whether it can take a URL now. URLs do not queue for a turn, so that each is chosen as late as can be."""
        return self.busy < self._width and not self._waiting

    @property
    def open(self) -> bool:
        """Whether it is neither closed nor resting, and so may be chosen."""
        return not (self.closed or self.resting)

    @property
    def paced(self) -> bool:
        return bool(self._gap)

    def slow_to(self, gap: float) -> None:
        """The site's own pace: one request at a time, and this long from each reply to the next request."""
        if gap:
            self._gap, self._width, self._strict = max(self._gap, gap), 1, True

    async def turn(self, *, paced: bool = True) -> None:
        """Waits until a request may be sent."""
        gap = self._gap if paced else 0
        while (wait := self._claim(gap)) > 0:
            if wait > NOTICEABLE_WAIT:
                self.resting = long_rests(self._db).get(self.name)
            if wait > self._patience:
                self.closed = self.resting or _rest_in_words(self._not_before, asked=False)
                continue
            self._waiting += 1
            try:
                await asyncio.sleep(min(wait, _LONGEST_SLEEP))
            finally:
                self._waiting -= 1
                self.resting = None
                self._on_turn()

    def replied(self) -> None:
        if self._strict:
            self.rest(self._gap)

    def rest(self, seconds: float, *, asked: bool = False) -> None:
        until = time.time() + seconds
        self._not_before = max(self._not_before, until)
        pace.rest(self._db, self.name, until, asked=asked)

    def turned_away(self, seconds: float) -> None:
        self.rest(seconds)
        self.closed = msg("it has blocked us, and rests for {minutes:.0f} minutes", minutes=seconds / 60)

    def served(self) -> None:
        self._strikes = 0

    def strike(self, detail: str) -> None:
        """Counts a failed URL. Several in a row close the host, since it is down or refuses us."""
        self._strikes += 1
        if self._strikes >= _STRIKES:
            self.closed = msg("{n} URLs in a row gave no page ({detail})", n=_STRIKES, detail=detail)

    def _claim(self, gap: float) -> float:
        """Takes the turn, or says how long to wait for it."""
        if self.closed:
            raise HostClosedError(msg("{host}, and {cause}", host=self.name, cause=self.closed))
        now = time.time()
        if now >= self._not_before and (gap or now - self._asked_store > 0.2):
            self._asked_store = now
            self._not_before = pace.claim(self._db, self.name, gap)
        return self._not_before - now


class Hosts(dict[str, Host]):
    """The hosts of one run, by name. Each is made when it is first asked for.

    If `strict`, our delay counts from each reply, so that it holds however late a request leaves.
    A host that rests for more seconds than `patience` is closed.
    """

    def __init__(
        self,
        db: Database,
        delay: float,
        concurrency: int,
        pace_of: Callable[[str], float | None],
        strict: bool = False,
        patience: float = LONGEST_WAIT,
    ) -> None:
        super().__init__()
        self._patience = patience
        self._least_pace = delay if strict else 0
        self.changed = asyncio.Event()
        """Set when a host may have become free."""
        self._db, self._delay, self._concurrency, self._pace_of = db, delay, concurrency, pace_of

    def at(self, url: str) -> Host:
        return self[authority_of(url)]

    def resting(self) -> Host | None:
        return next((host for host in self.values() if host.resting and not host.closed), None)

    def closed(self) -> dict[str, str]:
        """Returns why each closed host is closed."""
        return {name: host.closed for name, host in self.items() if host.closed}

    def __missing__(self, name: str) -> Host:
        host = self[name] = Host(name, self._db, self._delay, self._concurrency, self._patience, self.changed.set)
        host.slow_to(self._pace_of(f"https://{name}/") or self._least_pace)
        return host
