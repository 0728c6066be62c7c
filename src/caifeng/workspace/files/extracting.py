"""Reads saved pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from caifeng.errors import CaifengError, UsageError
from caifeng.records import Outcome, Page, Reading, Record
from caifeng.sources.reading import read_page
from caifeng.sources.recipes import Recipe
from caifeng.sources.saved import Format, pages_in, saved_format
from caifeng.text.urls import canonical
from caifeng.workspace import settings
from caifeng.workspace.files.bundles import PAGE_SUFFIXES, files_in
from caifeng.workspace.files.exporting import record_row
from caifeng.workspace.files.opening import File
from caifeng.workspace.files.sparing import sparing_the_rest
from caifeng.workspace.folder import Folder

_REMEDIES = {
    Outcome.BLOCKED: " Open the page again, pass its check and save it anew.",
    Outcome.LOGIN_NEEDED: " Sign in, open the page again and save it anew.",
}


@dataclass(frozen=True, slots=True)
class Extracted:
    file: str
    record: Record | None
    """`None` if the file holds a site's refusal in place of the page."""

    def row(self) -> dict[str, object]:
        if self.record is None:
            return {"file": self.file, "kind": "blocked"}
        return {"file": self.file, "kind": self.record.kind, **record_row(self.record)}


def extract(folder: Folder, path: str | Path, *, url: str | None) -> Iterator[Extracted]:
    """A refusal raises `CaifengError` after its row. In a folder or a ZIP it is only told to `notify`."""
    if url and not canonical(url):
        raise UsageError(f"{url!r} is not a web address. It must start with http:// or https://.")
    recipes = settings.recipes(folder)
    for opener, one_of_several in files_in(folder, path, PAGE_SUFFIXES):
        with sparing_the_rest(folder, one_of_several=one_of_several), opener() as file:
            yield from _extract_file(folder, file, url, recipes)


def _extract_file(folder: Folder, file: File, url: str | None, recipes: Sequence[Recipe]) -> Iterator[Extracted]:
    format = saved_format(file.name, file.stream) or (
        "reply" if url or file.name.removesuffix(".gz").endswith(".json") else None
    )
    if not format:
        raise CaifengError(f"{file.name} is not a saved page (HTML, MHTML, HAR or JSON). For a table, use `import`.")
    found, refused = False, None
    for page, reading in readings(file, format, recipes, url):
        refused = refused or (reading if reading.refusal else None)
        for record in reading.records:
            found = True
            yield Extracted(file.name, replace(record, observed=record.observed or page.fetched))
    if refused and not found:
        if refused.refusal in (Outcome.BLOCKED, Outcome.LOGIN_NEEDED):
            yield Extracted(file.name, None)
        raise CaifengError(refusal_message(file.name, refused))
    if not found:
        folder.notify(f"{file.name}: no article, film, review or offer was found in it.")


def readings(
    file: File, format: Format, recipes: Sequence[Recipe], url: str | None = None
) -> Iterator[tuple[Page, Reading]]:
    for page in pages_in(file.name, file.stream, format, file.modified):
        address = page.url if format == "har" else url or page.url
        page = replace(page, url=address and canonical(address))
        yield page, read_page(page, recipes)


def refusal_message(name: str, reading: Reading) -> str:
    detail = f": {reading.detail}" if reading.detail else ""
    return f"{name}: {reading.refusal}{detail}.{_REMEDIES.get(reading.refusal or Outcome.FAILED, '')}"
