"""Small text files that are read whole: the lists that ship with the code, and those that users write."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from caifeng.errors import CaifengError, cause_of
from caifeng.messages import Message, msg

_MEGABYTES = 20


@cache
def bundled_toml(module: str, name: str) -> dict[str, Any]:
    """Loads the TOML file beside a module's `__file__`. Every caller gets the same tables, so none may change them."""
    return tomllib.loads((Path(module).parent / name).read_text(encoding="utf-8"))


def read_text(file: Path, megabytes: int = _MEGABYTES) -> str:
    from caifeng.text.charsets import decode

    try:
        with file.open("rb") as stream:
            data = stream.read((megabytes << 20) + 1)
    except OSError as error:
        raise CaifengError(msg("{file} cannot be read: {cause}.", file=str(file), cause=cause_of(error))) from None
    if len(data) > megabytes << 20:
        raise CaifengError(
            msg(
                "{file} is larger than {megabytes} MB, the limit for a file of its kind.",
                file=str(file),
                megabytes=megabytes,
            )
        )
    return decode(data, str(file))


def parse_toml(text: str, file: Path, hint: Message) -> dict[str, Any]:
    """Parses a user's TOML file. `hint` ends the error, and shows how such a file is written."""
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CaifengError(
            msg("{file} is not valid TOML: {error}. {hint}", file=str(file), error=error, hint=hint)
        ) from None
