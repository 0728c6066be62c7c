"""Opens a file that a user names, whatever it holds."""

import gzip
import io
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple, TypeGuard, cast
from zipfile import BadZipFile

from caifeng.errors import CaifengError, UsageError, cause_of
from caifeng.messages import msg
from caifeng.records import BEIJING
from caifeng.store.folder import Data

_BUFFER = 1 << 18


class File(NamedTuple):
    name: str
    stream: IO[bytes]
    modified: datetime
    path: Path | None = None
    """None for a file inside a ZIP."""
    in_memory: bool = False
    """Whether it is a program's rows, written out as JSON Lines."""


def is_path(data: object) -> TypeGuard[str | Path]:
    return isinstance(data, str | os.PathLike)


def is_given(data: Data | None) -> TypeGuard[Data]:
    """Use this for `if data`: a frame has no truth value, and an empty list does not stand for the workspace."""
    return bool(data) if isinstance(data, str) else data is not None


def open_table(data: Data, shape: str, unnamed: Sequence[str]) -> AbstractContextManager[File]:
    """Opens a file, or a program's rows as if they were one. Values without a name give the fields `unnamed`."""
    if is_path(data):
        return open_file(data)
    from caifeng.inputs.frames import Unnamed, json_lines

    stream, name = io.BytesIO(), name_of(data)
    stream.writelines(json_lines(data, name, Unnamed(shape, unnamed)))
    stream.seek(0)
    return nullcontext(File(name, stream, datetime.now(BEIJING).replace(microsecond=0), in_memory=True))


@contextmanager
def open_file(file: str | Path) -> Iterator[File]:
    """Opens a file as a stream that is seekable even if it is a pipe, and unpacked if it is gzipped."""
    path = Path(file)
    if address := re.match(r"(https?):[/\\]+(.+)", str(file), re.IGNORECASE):
        # A Path has made one slash of the two.
        url = f"{address[1]}://{address[2]}".replace("\\", "/")
        fault = msg("{url} is a web address, not a file. Fetch it with `caifeng crawl`, or save it in a browser.")
        raise UsageError(fault.filled(url=url))
    if path.is_dir():
        raise CaifengError(msg("{file} is a folder. Give a file.", file=name_of(file)))
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = stack.enter_context(path.open("rb", buffering=_BUFFER))
            modified = datetime.fromtimestamp(int(path.stat().st_mtime), BEIJING)
        except OSError as error:
            fault = msg("{file} cannot be read: {cause}.", file=name_of(file), cause=cause_of(error))
            raise CaifengError(fault) from None
        if not stream.seekable():
            from tempfile import TemporaryFile

            pipe, stream = stream, stack.enter_context(TemporaryFile())
            shutil.copyfileobj(pipe, stream)
            stream.seek(0)
        start = stream.read(2)
        stream.seek(0)
        if not start:
            raise CaifengError(msg("{file} is empty.", file=name_of(file)))
        if start == b"\x1f\x8b":
            stream = cast("IO[bytes]", gzip.GzipFile(fileobj=stream))
        with unpacking(File(name_of(file), stream, modified, path)) as opened:
            yield opened


@contextmanager
def unpacking(file: File) -> Iterator[File]:
    """Turns damage to a packed file, which shows only as it is read, into `CaifengError`."""
    try:
        yield file
    except (gzip.BadGzipFile, BadZipFile, EOFError, zlib.error) as error:
        raise CaifengError(msg("{name} is damaged or cut short ({error}).", name=file.name, error=error)) from None


def is_archive(file: str | Path) -> bool:
    return str(file).lower().endswith((".warc", ".warc.gz"))


def name_of(file: Data) -> str:
    """Returns a path as text that can be stored and shown, whatever bytes it holds. Rows go by their type's name."""
    if not is_path(file):
        return type(file).__name__
    return os.fsencode(file).decode(sys.getfilesystemencoding(), "replace")
