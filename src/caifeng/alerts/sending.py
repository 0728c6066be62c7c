"""Sends through Apprise. A recipient's URL is a password, so nothing here repeats it."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from caifeng.errors import CaifengError

if TYPE_CHECKING:
    from apprise import NotifyBase

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_TALKATIVE = "apprise", "urllib3.connectionpool"


@dataclass(frozen=True, slots=True)
class Recipient:
    name: str
    url: str = field(repr=False)
    """`${NAME}` in it stands for an environment variable."""

    def check(self) -> None:
        with _unlogged():
            self._service()

    def send(self, title: str, body: str, file: Path | None = None) -> None:
        from apprise import Apprise, NotifyFormat

        with _unlogged():
            service = self._service()
            attached = str(file) if file and service.attachment_support and file.exists() else None
            if not Apprise(service).notify(body, title, body_format=NotifyFormat.TEXT, attach=attached):
                raise CaifengError("the service could not be reached, or refused the message")

    def _service(self) -> "NotifyBase":
        from apprise import Apprise

        try:
            url = _VARIABLE.sub(lambda found: os.environ[found[1]], self.url)
        except KeyError as error:
            raise CaifengError(f"the environment variable {error.args[0]} is not set") from None
        try:
            service = Apprise.instantiate(url)
        except ValueError:
            service = None
        if not service:
            raise CaifengError("Apprise does not know this URL; a plain webhook is written jsons://HOST/PATH")
        return service


@contextmanager
def _unlogged() -> Iterator[None]:
    """Both libraries log the addresses that they post to."""

    def drop(_: logging.LogRecord) -> bool:
        return False

    for name in _TALKATIVE:
        logging.getLogger(name).addFilter(drop)
    try:
        yield
    finally:
        for name in _TALKATIVE:
            logging.getLogger(name).removeFilter(drop)
