"""The questions in cypher/, one per file. A file's first line says what it answers."""

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from plopnet.errors import unknown

# Comments, strings and quoted names are matched so that a dollar sign in them is left alone.
_TOKENS = re.compile(r"""//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|\$(\w+)""", re.DOTALL)


@dataclass(frozen=True)
class Query:
    name: str
    text: str

    @property
    def purpose(self) -> str:
        return self.text.partition("\n")[0].removeprefix("// ")

    @property
    def is_picture(self) -> bool:
        return self.name.startswith("draw-")

    @property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(filter(None, _TOKENS.findall(self.text))))

    def filled(self, values: dict[str, Any]) -> str:
        """With values in place of parameters: Browser draws no picture for several statements at once."""
        text = re.sub(r"^// :param .*\n", "", self.text, flags=re.MULTILINE)
        return _TOKENS.sub(lambda found: literal(values[found[1]]) if found[1] in values else found[0], text)


@cache
def catalogue() -> dict[str, Query]:
    paths = files(__package__).joinpath("cypher").iterdir()
    texts = {path.name[:-7]: path.read_text("utf-8") for path in paths if path.name.endswith(".cypher")}
    return {name: Query(name, texts[name]) for name in sorted(texts)}


def find_query(name: str) -> Query:
    if name not in catalogue():
        raise unknown("query", name, catalogue())
    return catalogue()[name]


def literal(value: Any) -> str:
    """A value as Cypher. JSON's scalars and escapes are Cypher's too."""
    if isinstance(value, dict):
        entries = (f"`{key.replace('`', '``')}`: {literal(item)}" for key, item in value.items())
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return json.dumps(value, ensure_ascii=isinstance(value, str) and not value.isprintable())
