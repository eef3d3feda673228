"""The ways in which a command is turned down. Each message names the cause and the mend."""


class Refusal(Exception):
    """The command was not carried out, and nothing changed."""


class UsageError(Refusal):
    """The command itself is malformed."""
