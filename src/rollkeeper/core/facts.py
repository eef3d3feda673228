"""Tables of facts that ship with a game as TOML."""

from importlib.resources import files
from typing import TypeVar

import msgspec

T = TypeVar("T")


def read_text(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")


def read_facts(package: str, name: str, shape: type[T]) -> T:
    return msgspec.toml.decode(read_text(package, name), type=shape)
