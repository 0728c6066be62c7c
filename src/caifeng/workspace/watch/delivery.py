"""Writes alerts into the ledger, and sends those that wait there."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from caifeng.alerts.notices import Notice, bundles, digest, inert, text_of
from caifeng.alerts.sending import Recipient
from caifeng.errors import CaifengError
from caifeng.output.wording import Wording
from caifeng.store import alerts
from caifeng.store.database import Database
from caifeng.workspace.folder import Folder
from caifeng.workspace.watch.settings import Settings

_MESSAGES_A_ROUND = 15  # DingTalk and WeCom allow twenty a minute
_FAILURES_A_ROUND = 2
_TRIES_TOGETHER = 5


class Raised(NamedTuple):
    watched: str
    about: str
    """The same for the same event, whenever it is found."""
    notice: Notice
    to: Sequence[str]
    due: datetime | None = None


def record(db: Database, raised: Iterable[Raised], now: datetime) -> None:
    with db.transaction():
        for watched, about, notice, to, due in raised:
            alerts.add(db, watched, about, now.timestamp(), astuple(notice), to, (due or now).timestamp())


def deliver(folder: Folder, settings: Settings, now: datetime) -> tuple[int, list[str]]:
    """How many were sent, and the problems. What is not sent waits for the next round."""
    db, sent, problems = folder.database(), 0, []
    for name, recipient in settings.recipients.items():
        faults = []
        for message in islice(_messages(db, name, now), _MESSAGES_A_ROUND):
            try:
                _send(folder, recipient, list(message.values()), Wording(settings.language))
            except CaifengError as error:
                alerts.settle(db, name, message, None)
                faults.append(f"Recipient {name}: {error}. Its alerts are kept, and tried again in each round")
                if len(faults) == _FAILURES_A_ROUND:
                    break
            else:
                alerts.settle(db, name, message, now.timestamp())
                sent += len(message)
        problems += faults[:1]
    return sent, problems


def _messages(db: Database, recipient: str, now: datetime) -> list[dict[int, Notice]]:
    """A service may refuse one alert for its words, so those that keep failing go alone."""
    together, alone = [], []
    for n, failures, *notice in alerts.waiting(db, recipient, now.timestamp()):
        if failures < _TRIES_TOGETHER:
            together.append((n, Notice(*notice)))
        else:
            alone.append({n: Notice(*notice)})
    return [dict(together[i] for i in bundle) for bundle in bundles([notice for _, notice in together])] + alone


def _send(folder: Folder, recipient: Recipient, notices: Sequence[Notice], t: Wording) -> None:
    first = notices[0]
    if len(notices) > 1:
        recipient.send(t("alerts.digest", n=len(notices)), digest(notices))
    else:
        recipient.send(inert(first.title), text_of(first), folder.path / first.file if first.file else None)
