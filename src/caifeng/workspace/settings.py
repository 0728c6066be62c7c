"""The workspace's optional `caifeng.toml`."""

from typing import Any

from caifeng.errors import CaifengError
from caifeng.sources.recipes import Recipe, only_known
from caifeng.text.decoding import decode
from caifeng.workspace.folder import Folder

FILE_NAME = "caifeng.toml"
_SECTIONS = ("recipes",)


def recipes(folder: Folder) -> tuple[Recipe, ...]:
    """In the file's order, which is the order in which they are tried."""
    made = []
    for name, table in _tables(folder, "recipes").items():
        try:
            made.append(Recipe.of_table(name, table))
        except CaifengError as error:
            raise CaifengError(f"{folder.path / FILE_NAME}, [recipes.{name}]: {error}.") from None
    return tuple(made)


def _tables(folder: Folder, section: str) -> dict[str, dict[str, Any]]:
    """The tables `[section.NAME]`, by name."""
    file = folder.path / FILE_NAME
    if not file.exists():
        return {}
    import tomllib

    try:
        settings = tomllib.loads(decode(file.read_bytes()))
        only_known(settings, _SECTIONS, "section")
    except OSError as error:
        raise CaifengError(f"{file} cannot be read: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CaifengError(f"{file} is not valid TOML: {error}. Text goes between plain quotes (\" or ').") from None
    except CaifengError as error:
        raise CaifengError(f"{file}: {error}.") from None
    tables = settings.get(section, {})
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise CaifengError(f"{file}: each of the {section} needs a heading with its name, as in [{section}.example].")
    return tables
