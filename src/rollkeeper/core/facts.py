"""Tables of facts that ship with a game as TOML."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import TypeVar

import msgspec

T = TypeVar("T")


def read_text(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")


def read_content(package: str, folder: str = "content") -> dict[str, str]:
    """The text of each of a game's files of abilities, by its path within the folder."""
    return dict(_texts_in(files(package).joinpath(folder), ""))


def _texts_in(folder: Traversable, path: str) -> Iterator[tuple[str, str]]:
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            yield path + file.name, file.read_text(encoding="utf-8")
        elif file.is_dir():
            yield from _texts_in(file, f"{path}{file.name}/")


def read_facts(package: str, name: str, shape: type[T]) -> T:
    return msgspec.toml.decode(read_text(package, name), type=shape)
