"""How an upload's columns would be read, judged by its first rows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from caifeng.errors import CaifengError
from caifeng.records import Kind
from caifeng.sources.saved import saved_format
from caifeng.sources.tables import cells, names, readers
from caifeng.sources.tables.formats import tables_in
from caifeng.sources.tables.layout import Layout
from caifeng.sources.tables.records import layout_by_content
from caifeng.sources.tables.table import Faults
from caifeng.workspace.background.uploads import Uploads, without_paths
from caifeng.workspace.files.inputs import layouts_in
from caifeng.workspace.files.opening import is_archive, open_file
from caifeng.workspace.folder import Folder

_EXAMPLES, _MOST_COLUMNS = 3, 200


@dataclass(frozen=True, slots=True)
class Column:
    header: str
    field: str | None
    spelling: str | None
    """How it is written, such as the order of day and month, if not in the usual way."""
    examples: list[str]


@dataclass(frozen=True, slots=True)
class Upload:
    """How an upload would be read. Saved pages and several files have no kind and no columns."""

    id: str
    files: list[str]
    kind: str | None = None
    columns: list[Column] = field(default_factory=list)
    fields: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Those of the kind, each with the spellings that it may be given."""
    problem: str | None = None


def preview(folder: Folder, id: str, kind: Kind | None = None, columns: Mapping[str, str] | None = None) -> Upload:
    """`columns` gives headers by field."""
    path, files = Uploads(folder).path(id), Uploads(folder).names(id)
    if path.is_dir() or is_archive(path) or path.suffix.lower() == ".zip":
        return Upload(id, files)
    try:
        with open_file(path) as file:
            if saved_format(file.name, file.stream) not in (None, "reply") and path.suffix.lower() != ".xls":
                return Upload(id, files)
            return _described(id, files, next(layouts_in(folder, file, kind, columns or {}, Faults())), None)
    except CaifengError as error:
        problem = without_paths(folder.path, str(error))
    # The columns are shown all the same, since choosing among them is the cure.
    for shape, chosen in ((kind, columns or {}), (kind or "review", {})):
        with suppress(CaifengError):
            return _described(id, files, _incomplete_layout(path, shape, chosen), problem)
    return Upload(id, files, problem=problem)


def _incomplete_layout(path: Path, kind: str | None, chosen: Mapping[str, str]) -> Layout:
    with open_file(path) as file:
        for table in tables_in(file.name, file.stream, [], Faults()):
            if table.sample and kind:
                return Layout(table, kind, chosen, file.modified)
            if table.sample:
                return layout_by_content(table, chosen, file.modified)
    raise CaifengError("It has no rows.")


def _described(id: str, files: list[str], layout: Layout, problem: str | None) -> Upload:
    columns = []
    for header in layout.table.header[:_MOST_COLUMNS]:
        read = layout.columns.get(header)
        examples = [cells.verbatim(cell)[:80] for cell in layout.table.values(header)[:_EXAMPLES]]
        columns.append(Column(header, read.field if read else None, read.spelling if read else None, examples))
    fields = {name: readers.spellings(name) for name in names.usual_names(layout.shape)}
    return Upload(id, files, layout.shape, columns, fields, problem)
