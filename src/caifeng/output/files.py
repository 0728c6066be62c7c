"""Files that a job writes. One is replaced only by a whole new one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from caifeng.errors import CaifengError, UsageError


def check_output(output: Path, read: str | Path | None, suffixes: Sequence[str]) -> None:
    """Refuses a name that cannot serve, which a long job will want to know before it starts."""
    if output.suffix.lower() not in suffixes:
        raise UsageError(f"{output}: the name must end in {' or '.join(suffixes)}, which tells the format.")
    if not output.parent.is_dir():
        raise UsageError(f"{output}: there is no folder {output.parent}.")
    if read and output.exists() and Path(read).exists() and output.samefile(read):
        raise UsageError(f"{output} is the file being read. Give the result another name.")


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content if isinstance(content, bytes) else content.encode(errors="replace"))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path`, with its permissions, once it is whole."""
    target = path.resolve()
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise CaifengError(f"{path} could not be written: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()
