"""A command's parameters are read from its code as `inspect` would read them."""

import inspect
from functools import partial
from typing import Annotated

import pytest

from rollkeeper.campaign import scratch_table
from rollkeeper.core.command import Arg, Command


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_every_command_has_the_parameters_of_its_function(game):
    for command in scratch_table(game).commands.values():
        expected = list(inspect.signature(command.run).parameters.values())[1:]
        shared = inspect.signature(command.flags_from).parameters.values() if command.flags_from else ()
        expected += [each for each in shared if each.kind is each.KEYWORD_ONLY]
        found = list(command.params.values())[: -1 if command.forcible else None]
        assert [
            (each.name, each.positional, inspect.Parameter.empty if each.required else each.default) for each in found
        ] == [(each.name, each.kind is not each.KEYWORD_ONLY, each.default) for each in expected]


def test_a_bound_method_or_a_partial_is_a_command_as_a_function_is():
    def shout(scene, words: Annotated[str, Arg("What.")], *, times: Annotated[int, Arg("How often.")] = 1):
        """Shout."""

    class Herald:
        def shout(self, scene, words: Annotated[str, Arg("What.")], *, times: Annotated[int, Arg("How often.")] = 1):
            """Shout."""

    plain, *others = (Command("shout", run, "shout hey", "Noise") for run in (shout, Herald().shout, partial(shout)))
    assert list(plain.params) == ["words", "times"]
    assert [each.params for each in others] == [plain.params] * 2
