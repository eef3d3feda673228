"""A table's commands by name."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from rollkeeper.core.command import Command


class CommandIndex(Mapping[str, Command]):
    """Loading them all takes longer than a roll does, so that waits until a name is none of those `at_hand`.

    No other command's name may begin with that of one at hand.
    """

    def __init__(self, at_hand: Iterable[Command], every: Callable[[], Iterable[Command]]) -> None:
        self.at_hand, self._every = {command.name: command for command in at_hand}, every

    @cached_property
    def _all(self) -> dict[str, Command]:
        return {command.name: command for command in self._every()}

    def __getitem__(self, name: str) -> Command:
        return self.at_hand.get(name) or self._all[name]

    def __contains__(self, name: object) -> bool:
        return name in self.at_hand or name in self._all

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)
