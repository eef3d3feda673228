"""Reading and writing the files that commands name."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import did_you_mean, printable
from rollkeeper.files.limits import check_size
from rollkeeper.places import expanded


@contextmanager
def _explained(verb: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "the name is not a valid path"
        raise Refusal(f"It cannot be {verb}: {reason}. Close it in any other program, or name another file.") from error


def read_file(name: str, most: int, what: str) -> bytes:
    with _explained("read"):
        path = expanded(name)
        if path.exists() and not path.is_file():
            raise Refusal("It is a folder or a device. Name a file.")
        if not path.exists():
            near = did_you_mean(path.name, (each.name for each in path.parent.glob("*.*"))) if path.name else ""
            raise Refusal(f"There is no such file. {printable(near) or 'Check its name and its folder.'}")
        check_size(path.stat().st_size, most, what)
        with path.open("rb") as file:
            return file.read(most + 1)


def write_file(name: str, data: bytes, campaign: Path | None, *, replace: bool) -> bool:
    """Write all of it or none, and tell whether it took an older file's place."""
    with _explained("written"):
        path = expanded(name).resolve()
        existed = path.exists()
        if existed and campaign is not None and path.samefile(campaign):
            raise Refusal("That is the campaign's own file. Name another.")
        if existed and not (replace and path.is_file() and not _is_database(path)):
            raise Refusal("It exists already, and was left as it is. Name a new file.")
        if not path.parent.is_dir():
            raise Refusal("Its folder does not exist. Make the folder, or name another.")
        draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                if existed:
                    draft.chmod(path.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()
        return existed


def _is_database(path: Path) -> bool:
    """Any other campaign, however it is named."""
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
