"""The failures that a user can act on. Each message is whole: it names the file, the row and the cause."""

from collections.abc import Collection, Mapping


class CaifengError(Exception):
    """The job could not be done. Commands exit with status 1."""

    def __init__(self, *args: object, choices: Mapping[str, str] | None = None) -> None:
        super().__init__(*args)
        self.choices = choices or {}
        """What may have been meant, by id. The message ends with a line for each."""


class UsageError(CaifengError):
    """The call itself is wrong, such as an unknown column or a malformed URL. Commands exit with status 2."""


class NotFoundError(CaifengError):
    """The workspace holds nothing of that name."""


class StoreError(CaifengError):
    """The workspace's file cannot be used, whatever the input: the disk is full, say."""


class DamagedError(StoreError):
    """The workspace's file does not hold what was written to it. The argument names the part."""

    def __str__(self) -> str:
        return f"{self.args[0]} is damaged. `caifeng check` says what can be done."


class DamagedResultError(DamagedError):
    """What was worked out cannot be read. A plain check may pass it, as it does not know each result's shape."""

    def __str__(self) -> str:
        return "A stored result is damaged. `caifeng check --rebuild` works it out again."


def check_choice(name: str, given: object, choices: Collection[str]) -> None:
    if given not in choices:
        raise UsageError(f"{name} is one of {', '.join(choices)}, not {given!r}.")
