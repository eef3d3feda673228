"""TOML that people have written."""

import re
from typing import Any

from rollkeeper.core.errors import Refusal

# tomllib takes time and memory by the square of a dotted key's length.
_DEEP_KEY = r"""(?m)(?:^|[{,\[])[ \t]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){16}"""


def as_pasted(text: str) -> str:
    """Without the line ends and the spaces that pasting brings."""
    return re.sub("\r\n?", "\n", text).replace("\xa0", " ")


def read_toml(text: str, too_deep: Refusal) -> dict[str, Any]:
    import tomllib

    if re.search(_DEEP_KEY, text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise Refusal(f"It is not valid TOML: {str(error)[:200]}. Correct it; text needs double quotes.") from None
    except RecursionError:
        raise too_deep from None
