"""Locates target pages on an unknown site: learns which shapes of URL give the wanted records, and which list them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from caifeng.crawl.shapes import shape_of
from caifeng.crawl.visit import Visit
from caifeng.records import Kind

_MEMORY = 0.9
"""How much of what a shape showed is still believed after each further page of it."""
_DETOUR = 0.5
_NEXT_PAGE = "next "


@dataclass(slots=True)
class _Shape:
    """What the pages of one shape have shown."""

    visits: float = 0
    hits: float = 0
    leads: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    """New links, by their shape."""
    waiting: set[str] = field(default_factory=set)
    priority: float = 0


class Targets:
    def __init__(self, want: Kind | None) -> None:
        self._want = want
        self._shapes: defaultdict[str, _Shape] = defaultdict(_Shape)
        self._shape_of: dict[str, str] = {}
        self._seen: set[int] = set()
        self._visits = 0

    def __call__(self, visit: Visit) -> Mapping[str, float]:
        name = self._shape_of.pop(visit.url, None) or shape_of(visit.url)
        shape = self._shapes[name]
        shape.waiting.discard(visit.url)
        wanted = {hash(repr(record.identity())) for record in visit.reading.records if record.kind == self._want}
        shape.visits = _MEMORY * shape.visits + 1
        shape.hits = _MEMORY * shape.hits + bool(wanted - self._seen)
        self._seen |= wanted
        for led in shape.leads:
            shape.leads[led] *= _MEMORY
        changed = {name}
        for link in visit.new:
            # The next page of a list is worth what that list is, whatever other pages share its shape.
            led = _NEXT_PAGE * (link.role in ("next", "part")) + shape_of(link.url)
            self._shape_of[link.url] = led
            self._shapes[led].waiting.add(link.url)
            shape.leads[led] += 1
            changed.add(led)
        self._visits += 1
        priorities = self._reconsider(self._shapes if self._visits % (1 + len(self._shapes) // 20) == 0 else changed)
        return priorities | {link.url: self._shapes[self._shape_of[link.url]].priority for link in visit.new}

    def _reconsider(self, names: Iterable[str]) -> dict[str, float]:
        priorities = {}
        for name in names:
            shape = self._shapes[name]
            worth = self._worth(name, shape)
            # Reordering costs as much as there are URLs waiting, so small changes do not count.
            if not 0.75 * shape.priority <= worth <= 1.33 * shape.priority:
                shape.priority = worth
                priorities.update(dict.fromkeys(shape.waiting, worth))
        return priorities

    def _worth(self, name: str, shape: _Shape) -> float:
        """The wanted pages that one fetch may be expected to give, or to lead to."""
        led_to = sum(count * self._hit_rate(self._shapes[led]) for led, count in shape.leads.items())
        as_list = _DETOUR * led_to / (led_to + shape.visits + 0.01)
        # Untried shapes deserve a look, and the more so the more URLs have them.
        promise = 0.6 if name.startswith(_NEXT_PAGE) else 0.45 * (1 - 1 / (2 + len(shape.waiting)))
        return max(self._hit_rate(shape), as_list) + promise / (1 + shape.visits) ** 2

    @staticmethod
    def _hit_rate(shape: _Shape) -> float:
        return shape.hits / (shape.visits + 0.5)
