"""What a long job can be asked to do, and what comes of it. No task names a file: uploads go by their ids."""

from collections import Counter
from dataclasses import dataclass, field, is_dataclass, replace
from datetime import datetime
from heapq import nsmallest
from typing import Any, ClassVar, Literal, get_args

import msgspec

from caifeng.crawl.plan import Again, Plan, Run, best_strategy
from caifeng.crawl.report import Crawled, HostReport
from caifeng.doctor.results import Diagnosis
from caifeng.film.results import StepOutcome
from caifeng.locale import Language, stored
from caifeng.messages import Message, verbatim
from caifeng.records import Domain, Kind, Outcome
from caifeng.store.jobs import State
from caifeng.text.urls import as_typed

_MOST_HOSTS = 100  # every list of jobs reads them all


class _StrictTask:
    """Refuses a misspelt key. Ignored, it could lift a crawl's limit or report on other reviews."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}


@dataclass(frozen=True, kw_only=True)
class Crawl(_StrictTask):
    do: Literal["crawl"] = "crawl"
    urls: list[str]
    topic: str | None = None
    want: Kind | None = None
    depth: int | None = None
    rows: bool = False
    max_pages: int | None = None
    delay: float = 1.0
    again: Again = "all"

    def __post_init__(self) -> None:
        Plan(seeds=tuple(map(as_typed, self.urls)), depth=self.depth)
        self.run()

    def plan(self) -> Plan:
        seeds, strategy = dict.fromkeys(map(as_typed, self.urls)), best_strategy(self.want, topical=bool(self.topic))
        return Plan(
            seeds=tuple(seeds), topic=self.topic, want=self.want, depth=self.depth, strategy=strategy, rows=self.rows
        )

    def run(self) -> Run:
        return Run(max_pages=self.max_pages, delay=self.delay, again=self.again, wait=True)


@dataclass(frozen=True, kw_only=True)
class Import(_StrictTask):
    do: Literal["import"] = "import"
    upload: str
    kind: Kind | None = None
    columns: dict[str, str] = field(default_factory=dict)
    """Headers by field. An empty header leaves the field unread."""


@dataclass(frozen=True, kw_only=True)
class Analyse(_StrictTask):
    """A report on the reviews of an upload, else on the stored ones. It stores no record."""

    do: Literal["analyse"] = "analyse"
    upload: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    subject: str | None = None
    domain: Domain | None = None
    by: str | None = None
    language: Language = "zh"
    themes: int | None = None
    """How many; by default the most coherent number."""
    method: Literal["mixture", "lda", "nmf"] = "mixture"
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class AnalyseFilm(_StrictTask):
    do: Literal["analyse-film"] = "analyse-film"
    film: str
    language: Language = "zh"
    stamp: str | None = None
    """Tells which of the film's reviews were there."""


@dataclass(frozen=True, kw_only=True)
class GetFilm(_StrictTask):
    do: Literal["get-film"] = "get-film"
    query: str


@dataclass(frozen=True, kw_only=True)
class GetPoster(_StrictTask):
    do: Literal["get-poster"] = "get-poster"
    film: str


@dataclass(frozen=True, kw_only=True)
class AskShops(_StrictTask):
    do: Literal["ask-shops"] = "ask-shops"
    query: str


@dataclass(frozen=True, kw_only=True)
class Watch(_StrictTask):
    do: Literal["watch"] = "watch"
    once: bool = False


@dataclass(frozen=True, kw_only=True)
class TryRecipient(_StrictTask):
    do: Literal["try-recipient"] = "try-recipient"
    name: str


@dataclass(frozen=True, kw_only=True)
class Doctor(_StrictTask):
    """Asks each source one known question, and checks this machine. The job's file is a scrubbed sample."""

    do: Literal["doctor"] = "doctor"


@dataclass(frozen=True, kw_only=True)
class Export(_StrictTask):
    do: Literal["export"] = "export"
    what: Literal["pages", "articles", "films", "reviews", "offers", "rows", "topics"]
    table: str | None = None
    format: Literal["csv", "xlsx", "jsonl"] = "csv"


@dataclass(frozen=True, kw_only=True)
class Reread(_StrictTask):
    do: Literal["reread"] = "reread"


@dataclass(frozen=True, kw_only=True)
class CatchUp(_StrictTask):
    """Brings the index, topics, films and products up to date with what is stored."""

    do: Literal["catch-up"] = "catch-up"
    stamp: str | None = None
    """Tells what was there to take in."""


Storing = Crawl | Import | GetFilm | AskShops | Watch | Reread
Task = Storing | Analyse | AnalyseFilm | GetPoster | TryRecipient | Doctor | Export | CatchUp


def read_task(text: str) -> Task:
    fields = msgspec.json.decode(text)
    task: Task = msgspec.convert(fields, next(cls for cls in get_args(Task) if cls.do == fields["do"]))
    return task


@dataclass(slots=True)
class Result:
    """What a job made or found. Each task fills in the fields that apply to it."""

    problem: Message | None = None
    notes: list[Message] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    hosts: list[HostReport] = field(default_factory=list)
    """At most 100: those with trouble first, then those with the most outcomes."""
    sites: list[StepOutcome] = field(default_factory=list)
    diagnoses: list[Diagnosis] = field(default_factory=list)
    films: dict[str, str] = field(default_factory=dict)
    """Titles by id: the film that was collected or, if `undecided`, those to choose from."""
    undecided: bool = False
    incomplete: bool = False
    """Whether a feed, a shop or a recipient failed."""
    links: dict[str, str] = field(default_factory=dict)
    """By name, the pages that were refused, for the user to open in their own browser."""
    source: str | None = None
    """The name of the upload that it read."""
    imported: str | None = None
    """The id under which its import is listed."""
    report: str | None = None
    """The title of the report that it made."""
    file: str | None = None
    """The name of the file that it made."""

    def take(self, crawled: Crawled) -> None:
        """Takes a copy of what a crawl has done so far."""
        kept = nsmallest(_MOST_HOSTS, crawled.hosts, key=lambda host: not host.troubled)
        self.hosts = [replace(host, outcomes=host.outcomes.copy(), examples=dict(host.examples)) for host in kept]
        self.counts = {"pages": crawled.pages, "waiting": crawled.waiting}
        self.notes += crawled.notes
        if crawled.tables:
            self.counts["rows"] = sum(crawled.tables.values())


def write_result(result: Result) -> str:
    """Returns the result as JSON, in English. Its key `messages` holds the template and values of each message."""
    messages = {}

    def english(message: Message) -> str:
        messages[str(message)] = stored.dumps(message)
        return str(message)

    return msgspec.json.encode(msgspec.to_builtins(result, enc_hook=english) | {"messages": messages}).decode()


def read_result(text: str) -> Result:
    """Reads what `write_result` wrote. A result of formats 1 and 2 has no `messages`, and stays English."""
    fields = msgspec.json.decode(text)
    messages = fields.pop("messages", {})

    def custom(kind: type, value: Any) -> object:
        return verbatim(value) if kind is Message else Counter(msgspec.convert(value, dict[Outcome, int]))

    def revived(value: Any) -> Any:
        match value:
            case str() if value in messages:
                return stored.loads(messages[value])
            case list():
                return list(map(revived, value))
            case dict() if not isinstance(value, Counter):
                return {key: revived(own) for key, own in value.items()}
            case _ if is_dataclass(value) and not isinstance(value, type):
                return replace(value, **{name: revived(getattr(value, name)) for name in value.__dataclass_fields__})
        return value

    result: Result = revived(msgspec.convert(fields, Result, dec_hook=custom))
    return result


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    task: Task
    state: State
    started: datetime
    ended: datetime | None
    stopping: bool
    progress: Message
    result: Result
    finished_later: bool = False
    """Whether it left a crawl unfinished that another run has since finished."""

    @property
    def partial(self) -> bool:
        """Whether it is done, but some of what it asked for was refused."""
        return self.state == "done" and (self.result.incomplete or any(host.troubled for host in self.result.hosts))

    @property
    def unfinished(self) -> bool:
        left_off = self.state in ("stopped", "interrupted") or bool(self.result.counts.get("waiting"))
        return left_off and not self.active and not self.finished_later

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")
