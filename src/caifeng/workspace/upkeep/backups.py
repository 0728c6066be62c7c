"""A workspace to one ZIP file, and back."""

import os
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from caifeng.errors import CaifengError, DamagedError, StoreError, UsageError
from caifeng.records import BEIJING
from caifeng.store import integrity
from caifeng.store.database import FILE_NAME, Database
from caifeng.workspace.folder import Folder
from caifeng.workspace.status import Status, status
from caifeng.workspace.upkeep.own_files import new_workspace, own_files, scratch_beside, store_of


@dataclass(frozen=True, slots=True)
class Backup:
    file: str
    size: int
    """In bytes."""
    files: int
    """Beside the store."""
    status: Status


def backup(folder: Folder, given: str | Path) -> Backup:
    """In the format that it has, so that a backup made before an upgrade is a way back."""
    store, target = store_of(folder), _named(Path(given).expanduser())
    _refuse_if_there(target)
    with closing(Database(folder.path, migrate=False)) as db, scratch_beside(target) as scratch:
        try:
            folder.progress("Copying the workspace")
            db.copy_to(scratch)
            folder.progress("Packing the backup")
            files = _pack(scratch / FILE_NAME, folder.path, draft := scratch / "backup.zip")
            with Folder(scratch) as copy:  # last, since this migrates it
                if integrity.damage(copy.database(), folder.progress):
                    raise DamagedError(FILE_NAME)
                counts = status(copy)
        except DamagedError as error:
            raise DamagedError(f"No backup was made: the workspace {store}") from error
        except StoreError as error:
            raise CaifengError(f"{target} could not be written: its disk is full, or refuses writes.") from error
        _refuse_if_there(target)
        draft.rename(target)
    if (folder.path / "cookies.txt").exists():
        folder.notify("Your cookies are not in the backup. After restoring it, run `caifeng login` again.")
    return Backup(str(target), target.stat().st_size, files, counts)


def restore(folder: Folder, file: str | Path) -> Status:
    if not Path(file).is_file():
        raise UsageError(f"{file} is no file. Name a ZIP file that `caifeng backup` wrote.")
    with new_workspace(folder.path) as draft:
        try:
            with ZipFile(file) as archive:
                if FILE_NAME not in archive.namelist():
                    raise CaifengError(f"{file} is no backup of a workspace: it holds no {FILE_NAME}.")
                archive.extractall(draft)
            (draft / FILE_NAME).chmod(0o600)
            with closing(Database(draft)) as db:
                if integrity.damage(db, folder.progress):
                    raise DamagedError(FILE_NAME)
        except (BadZipFile, zlib.error, EOFError, DamagedError) as error:
            raise CaifengError(f"{file} is damaged, cut short or no backup. Nothing was restored.") from error
    return status(folder)


def _named(given: Path) -> Path:
    if given.is_dir() or not (given.suffix or given.exists()):
        return given / f"caifeng-{datetime.now(BEIJING):%Y%m%d-%H%M%S}.zip"
    if given.suffix.lower() != ".zip":
        raise UsageError(f"{given}: name a file that ends in .zip, or a folder to put a dated one in.")
    return given


def _refuse_if_there(target: Path) -> None:
    if os.path.lexists(target):
        raise UsageError(f"{target} exists already, and a backup overwrites nothing. Give another name.")


def _pack(store: Path, folder: Path, draft: Path) -> int:
    """Reads back what it wrote, and counts the files beside the store."""
    draft.touch(mode=0o600)
    with draft.open("r+b") as stream:
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(store, FILE_NAME)
            for file in own_files(folder):
                with suppress(FileNotFoundError):  # a running job may have cleared it away
                    archive.write(file, file.relative_to(folder))
        stream.flush()
        os.fsync(stream.fileno())
    with ZipFile(draft) as archive:
        if archive.testzip():
            raise OSError("the disk did not give back what was written")
        return len(archive.namelist()) - 1
