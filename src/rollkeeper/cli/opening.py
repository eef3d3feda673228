"""Finding or making the campaign that the shell opens."""

import sys
from contextlib import closing
from pathlib import Path

from rollkeeper.campaign import create_file, open_and_tell, scratch_table
from rollkeeper.cli.lines import Lines, Piped, Prompt
from rollkeeper.cli.output import JsonOutput, Output
from rollkeeper.cli.playing import campaign_path, has_campaign
from rollkeeper.cli.scripts import lines_of
from rollkeeper.cli.shell import Shell
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import listed, pick, yes_or_no
from rollkeeper.games import find_game, game_keys
from rollkeeper.places import sample_campaign
from rollkeeper.text.completion import words_for


def open_shell(output: Output, flag: str | None, game: str | None, *, sample: bool, scratch: bool) -> None:
    """With a `game`, the campaign is that game's sample, a scratch one, or both."""
    lines = _lines(output)
    if game is None:
        path = campaign_path(flag)
        if not has_campaign(flag) and not isinstance(output, JsonOutput):
            _first_campaign(path, lines, output)
        table = open_and_tell(path)
    elif scratch:
        table = scratch_table(game, sample=sample)
    else:
        table = open_and_tell(_sample(game, output))
    with closing(table.journal):
        shell = Shell(table, lines, output)
        shell.greet()
        shell.run()


def _lines(output: Output) -> Lines:
    if isinstance(output, JsonOutput) or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return Piped(lines_of("-", output))
    from rollkeeper.cli.keyboard import Keyboard

    return Keyboard()


def _sample(game: str, output: Output) -> Path:
    path = sample_campaign(game)
    if not path.exists():
        create_file(path, game, sample=True)
    others = listed([f"rollkeeper shell --sample {key}" for key in game_keys() if key != game], "or")
    output.remark(f"This is a sample campaign. Another is {others}; your own is rollkeeper shell.")
    return path


def _first_campaign(path: Path, lines: Lines, output: Output) -> None:
    games = {key: find_game(key).title for key in game_keys()}
    output.remark("There is no campaign yet. Which game do you play?")
    output.remark(*(f"  {number}  {key}: {title}" for number, (key, title) in enumerate(games.items(), 1)))
    numbers = {str(number): key for number, key in enumerate(games, 1)} | {title: key for key, title in games.items()}
    game = None
    while True:
        try:
            if game is None:
                typed = lines.read(Prompt("Game ? ", "Ctrl-D leaves.", lambda line: words_for(line, games), True))
                game = numbers.get(typed.strip()) or pick(typed, games, "game")
            typed = lines.read(Prompt("Begin with a sample party and foes (y/N) ? ", "", lambda _line: (), True))
            sample = yes_or_no(typed.strip() or "no", "The answer")
            break
        except Refusal as refusal:
            output.refusal(refusal)
        except EOFError:
            raise Refusal(f"No campaign was made. Make one with: rollkeeper new --game {'|'.join(games)}") from None
    create_file(path, game, sample=sample, at_the_table=True)
