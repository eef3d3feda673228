"""Where campaigns are kept unless the user names a file."""

import os
from pathlib import Path

SUFFIX = ".rollkeeper"


def data_folder() -> Path:
    from platformdirs import user_data_path  # A command that names its campaign has no use for it.

    return Path(os.environ.get("ROLLKEEPER_HOME") or user_data_path("rollkeeper", appauthor=False))


def default_campaign() -> Path:
    return data_folder() / f"campaign{SUFFIX}"


def sample_campaign(game: str) -> Path:
    return data_folder() / f"sample-{game}{SUFFIX}"


def expanded(typed: str) -> Path:
    """A path as typed, where ~ is the home folder."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 - Path.expanduser raises for a name such as ~notes.
