"""The program's own commands, and the way from any other word to the table."""

from collections.abc import Callable, Sequence
from textwrap import TextWrapper
from typing import TYPE_CHECKING, TypeVar

import click

from rollkeeper.campaign import create_file
from rollkeeper.cli.one_shot import play_once
from rollkeeper.cli.output import STOPPED, JsonOutput, Output, status_of
from rollkeeper.cli.playing import campaign_path, every_command, named_campaign, playing
from rollkeeper.core.errors import Refusal, UsageError
from rollkeeper.core.words import did_you_mean, listed, quoted
from rollkeeper.games import find_game, game_keys
from rollkeeper.table.reply import Reply

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

F = TypeVar("F", bound=Callable[..., object])


def _output(context: click.Context) -> Output:
    output: Output = context.obj
    return output


def _flag(context: click.Context) -> str | None:
    """What followed -c."""
    flag: str | None = context.find_root().params.get("campaign")
    return flag


def _answering_flag(
    names: Sequence[str], key: str, text: Callable[[click.Context], str], help: str
) -> Callable[[F], F]:
    """A flag that answers and exits. Click's own would not answer in JSON."""

    def tell(context: click.Context, _param: click.Parameter, given: bool) -> None:
        if given and not context.resilient_parsing:
            told = text(context)
            _output(context).reply(Reply({key: told}, log=[f"Rollkeeper {told}" if key == "version" else told]))
            context.exit()

    return click.option(*names, is_flag=True, is_eager=True, expose_value=False, callback=tell, help=help)


def _version(_context: click.Context) -> str:
    from importlib.metadata import version

    return version("rollkeeper")


def _games(_context: click.Context, _param: click.Parameter, start: str) -> list[str]:
    return [key for key in game_keys() if key.startswith(start)]


def _game_option(name: str, help: str, *, may_be_bare: bool = False) -> Callable[[F], F]:
    if may_be_bare:
        return click.option(name, metavar="GAME", shell_complete=_games, help=help, is_flag=False, flag_value="")
    return click.option(name, metavar="GAME", shell_complete=_games, help=help)


def _help_text(context: click.Context) -> str:
    """The games are filled in only here, since looking for them is slow."""
    return context.get_help().replace("{game}", game_keys()[0]).replace("{games}", listed(game_keys(), "or"))


_help = _answering_flag(("-h", "--help"), "help", _help_text, "Show this help.")
_FILE = click.Path(readable=False)


class _Program(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """-c and --json may stand anywhere, so they are moved to the front."""
        ours, others, words = [], [], iter(args)
        for word in words:
            if word in ("-c", "--campaign"):
                if not (file := next(words, "")) or file.startswith("--"):
                    if ctx.resilient_parsing:
                        return super().parse_args(ctx, [word])
                    raise UsageError(f"{word} needs a campaign file: {word} FILE.")
                ours += [word, file]
            elif word == "--json" or word.startswith("--campaign="):
                ours.append(word)
            else:
                others.append(word)
        return super().parse_args(ctx, [*ours, *others])

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[str, click.Command, list[str]]:
        if len(args) == 2 and args[0].lower() == "help" and args[1].lower() in self.commands:
            args = [args[1], "--help"]
        if command := self.commands.get(args[0].lower()):
            return args[0].lower(), command, args[1:]
        return args[0], _GameCommand(None), args

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_commands(ctx, formatter)
        topics: dict[str, list[str]] = {}
        for each in every_command().values():
            topics.setdefault(each.topic, []).append(each.name)
        with formatter.section("At the table (rollkeeper COMMAND --help gives an example)"):
            # Click would break a command's name at its hyphen; after \b it keeps our lines.
            wrapper = TextWrapper(formatter.width - max(map(len, topics)) - 6, break_on_hyphens=False)
            formatter.write_dl([(topic, "\b\n" + wrapper.fill(", ".join(names))) for topic, names in topics.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem[str]]":
        return [*super().shell_complete(ctx, incomplete), *_GameCommand(None).shell_complete(ctx, incomplete)]


class _GameCommand(click.Command):
    """Its words go to the line grammar untouched: -2 is a number there."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.params["words"] = [word for word in args if word != "--"]
        return []

    def invoke(self, ctx: click.Context) -> None:
        words = ctx.params["words"]
        try:
            play_once(_flag(ctx), words, _output(ctx))
        except UsageError:
            meant = did_you_mean(words[0], program.commands)
            if meant and meant == did_you_mean(words[0], [*program.commands, *every_command()]):
                raise UsageError(f"There is no command {quoted(words[0])}. {meant}") from None
            raise

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem[str]]":
        from rollkeeper.cli.system_shells import complete_words

        return complete_words(_flag(ctx), ctx.params.get("words", []), incomplete)


@click.group(
    cls=_Program,
    no_args_is_help=False,
    context_settings={"help_option_names": []},
    epilog="\b\nFor example:\n  rollkeeper shell --sample\n  rollkeeper roll 2d6+3\n"
    "  rollkeeper new --game {game} --sample\n  rollkeeper damage Ogre 2d6+3 --dice 4,5",
)
@click.option("-c", "--campaign", type=_FILE, metavar="FILE", help="By default, ROLLKEEPER_CAMPAIGN or your own one.")
@click.option("--json", is_flag=True, expose_value=False, help="Answer each command with one line of JSON.")
@_answering_flag(("--version",), "version", _version, "Show the version.")
@_help
def program(campaign: str | None) -> None:
    """A game master's table for Ettes Eternal and Legends of Cphera."""


@program.command(epilog="Example: rollkeeper new friday.rollkeeper --game {game} --sample")
@click.argument("file", type=_FILE, required=False)
@_game_option("--game", "{games}.")
@click.option("--sample", is_flag=True, help="Begin with a party of four and some foes.")
@_help
@click.pass_context
def new(context: click.Context, file: str | None, game: str | None, sample: bool) -> None:
    """Make a campaign: without FILE, the one used by default."""
    if game is None:
        keys = game_keys()
        raise UsageError(f"new needs --game {'|'.join(keys)}. For example: rollkeeper new --game {keys[0]}")
    path, found = campaign_path(file or _flag(context)), find_game(_known(game))
    create_file(path, found.key, sample=sample)
    flag = "" if path == campaign_path(None) else f' -c "{path}"' if " " in str(path) else f" -c {path}"
    log = [f"A new campaign of {found.title} is at {path}.", f"Open it with: rollkeeper{flag} shell"]
    _output(context).reply(Reply({"file": str(path), "game": found.key}, log=log))


@program.command(epilog="Example: rollkeeper run ambush.txt --keep-going")
@click.argument("script", type=click.Path(readable=False, allow_dash=True))
@click.option("--keep-going", is_flag=True, help="Go on after a refusal.")
@click.option("--encoding", help="The script's encoding, such as cp1250, if it is not Unicode or Windows-1252.")
@_game_option("--scratch", "Play on an empty campaign that is never saved.")
@_help
@click.pass_context
def run(context: click.Context, script: str, keep_going: bool, encoding: str | None, scratch: str | None) -> int:
    """Play a script of one command a line; - reads a pipe."""
    from rollkeeper.cli.scripts import run_script

    with playing(_flag(context), None if scratch is None else _known(scratch)) as play:
        return run_script(script, play, _output(context), keep_going=keep_going, encoding=encoding)


@program.command(epilog="Example: rollkeeper shell --sample {game}")
@_game_option("--sample", "Open that game's sample campaign, which is kept.", may_be_bare=True)
@_game_option("--scratch", "Play on a campaign that is never saved.")
@_help
@click.pass_context
def shell(context: click.Context, sample: str | None, scratch: str | None) -> None:
    """Play at a prompt that completes and asks for real dice."""
    from rollkeeper.cli.opening import open_shell

    games = {_known(word) for word in (sample, scratch) if word}
    if len(games) > 1:
        raise UsageError("--sample and --scratch name different games. Name one.")
    if _flag(context) and (sample, scratch) != (None, None):
        raise UsageError("-c names one campaign, and --sample or --scratch another. Keep one.")
    game = games.pop() if games else None if (sample, scratch) == (None, None) else game_keys()[0]
    open_shell(_output(context), _flag(context), game, sample=sample is not None, scratch=scratch is not None)


@program.command(epilog="Example: rollkeeper serve --lan")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The port to listen on.")
@click.option("--lan", is_flag=True, help="Let players' phones join over the local network.")
@click.option("--no-browser", is_flag=True, help="Only print the GM's link.")
@_help
@click.pass_context
def serve(context: click.Context, port: int | None, lan: bool, no_browser: bool) -> None:
    """Open the web table, and print the GM's link."""
    from rollkeeper.web import serve as web

    web.serve(named_campaign(_flag(context)), port=port, lan=lan, open_browser=not no_browser)


def run_program(args: Sequence[str]) -> int:
    """Carry out a command line, and give its exit status."""
    output = JsonOutput() if "--json" in args else Output()
    try:
        status = program.main(list(args) or ["--help"], "rollkeeper", standalone_mode=False, obj=output)
        return int(status or 0)
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "rollkeeper"
        refusal: Refusal = UsageError(f"{error.format_message()} See {path} --help.")
    except click.Abort:
        refusal = Refusal(STOPPED)
    except Refusal as error:
        refusal = error
    output.refusal(refusal)
    return status_of(refusal)


def _known(game: str) -> str:
    try:
        return find_game(game).key
    except Refusal as refusal:
        raise UsageError(str(refusal)) from None
