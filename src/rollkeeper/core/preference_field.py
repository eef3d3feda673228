"""The field of a sheet that gives a creature its order of preference."""

from rollkeeper.core import fields
from rollkeeper.core.errors import Refusal

MOST_PREFERRED = 10
PREFERS = fields.text(
    "prefers", "What it tries first in a forecast, in order: things that it can use, cast or attack with.", longest=800
)._replace(list_of="phrases")


def read_preferences(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(fields.items(text, "prefers")))
    if len(names) > MOST_PREFERRED:
        raise Refusal(f"prefers has {len(names)} names, and takes at most {MOST_PREFERRED}. Give fewer.")
    return names
