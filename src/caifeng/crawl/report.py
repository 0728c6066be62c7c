"""What one run of a crawl did."""

from collections import Counter
from dataclasses import dataclass, field

from caifeng.records import GAVE_A_PAGE, Outcome

PAGES = *GAVE_A_PAGE, Outcome.LAYOUT_CHANGED
FAILURES = Outcome.FAILED, Outcome.BLOCKED, Outcome.LOGIN_NEEDED, Outcome.LAYOUT_CHANGED


@dataclass(slots=True)
class HostReport:
    host: str
    outcomes: Counter[Outcome] = field(default_factory=lambda: Counter(dict.fromkeys(Outcome, 0)))
    examples: dict[Outcome, str] = field(default_factory=dict)
    """The first URL, with its cause, of each outcome that has one."""
    waiting: int = 0
    stopped: str | None = None
    """Why the run left this host early."""


@dataclass(slots=True)
class Crawled:
    hosts: list[HostReport]
    new_records: int
    seconds: float

    def count(self, *outcomes: Outcome) -> int:
        return sum(host.outcomes[outcome] for host in self.hosts for outcome in outcomes)

    @property
    def pages(self) -> int:
        return self.count(*PAGES)

    @property
    def waiting(self) -> int:
        return sum(host.waiting for host in self.hosts)

    @property
    def ok(self) -> bool:
        """A dead link or a disallowed one is no failure, unless there was nothing else."""
        troubled = self.count(*FAILURES) or any(host.stopped for host in self.hosts)
        return not troubled and bool(self.pages or not self.count(*Outcome))
