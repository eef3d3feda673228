"""Tables of facts that ship with a game as TOML.

Every command reads some, so they are read with rtoml, which takes a tenth of tomllib's time.
"""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


def read_text(package: str, name: str) -> str:
    return _folder_of(package).joinpath(name).read_text(encoding="utf-8")


def read_content(package: str, folder: str = "content") -> dict[str, str]:
    """The text of each of a game's files of abilities, by its path within the folder."""
    return dict(_texts_in(_folder_of(package) / folder, ""))


def _texts_in(folder: Path, path: str) -> Iterator[tuple[str, str]]:
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            yield path + file.name, file.read_text(encoding="utf-8")
        elif file.is_dir():
            yield from _texts_in(file, f"{path}{file.name}/")


def parse_facts(text: str) -> dict[str, Any]:
    import rtoml

    return rtoml.loads(text)


def read_facts(package: str, name: str, shape: type[T]) -> T:
    return msgspec.convert(parse_facts(read_text(package, name)), shape)
