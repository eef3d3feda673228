"""A command's parameters are read from its code as `inspect` would read them."""

import inspect

import pytest

from rollkeeper.campaign import scratch_table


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
