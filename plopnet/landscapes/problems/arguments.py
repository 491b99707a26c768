"""The part of a problem string after its colon: `key=value,…` or `FILE[,key=value…]`."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from plopnet.errors import PlopnetError

_TRAILING_PAIRS = re.compile(r",\s*\w+\s*=[^,/\\]*$")


class Arguments:
    """A problem reads its settings from here, one by one. Each reading is checked, and joins `spec`."""

    def __init__(self, name: str, text: str, example: str) -> None:
        self.name = name
        self._example = f"Write it like {name}:{example}."
        self._asked: list[str] = []
        self._shown: list[str] = []
        self._file, pairs = _split_file(text) if example.startswith("FILE") else ("", text.split(","))
        self._given: dict[str, str] = {}
        for pair in filter(str.strip, pairs):
            key, equals, value = (part.strip() for part in pair.partition("="))
            if not (key and equals and value):
                raise PlopnetError(f"{pair!r} is not a setting of the form key=value. {self._example}")
            if key.lower() in self._given:
                raise PlopnetError(f"{name} was given {key!r} twice. Give it once.")
            self._given[key.lower()] = value

    @property
    def spec(self) -> str:
        """The canonical text of the problem. Ask for it after the last setting."""
        self.refuse_unknown()
        return f"{self.name}:{','.join(filter(None, [self._file, *self._shown]))}"

    def refuse_unknown(self) -> None:
        for key in self._given:
            if key not in self._asked:
                remedy = f"Its settings are: {', '.join(self._asked)}." if self._asked else self._example
                raise PlopnetError(f"{self.name} has no setting {key!r}. {remedy}")

    @property
    def file(self) -> Path:
        if not self._file:
            raise PlopnetError(f"{self.name} needs an instance file. {self._example}")
        if not is_file(self._file):
            raise PlopnetError(f"There is no file {self._file!r}. Check the path after '{self.name}:'.")
        return Path(self._file).expanduser()

    def integer(self, key: str, low: int, high: int, default: int | None = None) -> int:
        text = self._take(key, default)
        if not re.fullmatch(r"[+-]?[0-9]{1,30}", text) or not low <= int(text) <= high:
            raise self.invalid(key, f"Use a whole number from {low:,} to {high:,}.")
        self._shown.append(f"{key}={int(text)}")
        return int(text)

    def number(self, key: str, default: float | None = None) -> float:
        """A finite number. The problem checks its range, and raises `invalid`."""
        try:
            value = float(self._take(key, default))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.invalid(key, "Use a finite number, with a point for decimals.")
        self._shown.append(f"{key}={repr(value).removesuffix('.0')}")
        return value

    def choice(self, key: str, choices: Sequence[str], shown: bool = True) -> str:
        """One of some words, by default the first. Unless `shown`, that default is left out of `spec`."""
        word = self._take(key, choices[0]).lower()
        if word not in choices:
            raise self.invalid(key, f"Choose from: {', '.join(choices)}.")
        if shown or word != choices[0]:
            self._shown.append(f"{key}={word}")
        return word

    def text(self, key: str, default: str | None = None) -> str:
        value = self._take(key, default)
        self._shown.append(f"{key}={value}")
        return value

    def invalid(self, key: str, remedy: str) -> PlopnetError:
        setting = f"{key}={self._given[key]!r}" if key in self._given else f"its default {key}"
        return PlopnetError(f"{self.name} cannot have {setting}. {remedy}")

    def _take(self, key: str, default: object) -> str:
        self._asked.append(key)
        if key not in self._given and default is None:
            raise PlopnetError(f"{self.name} needs the setting {key}. {self._example}")
        return self._given.get(key, str(default))


def is_file(text: str) -> bool:
    try:
        return Path(text).expanduser().is_file()  # no shell expands a ~ that follows a colon
    except (OSError, RuntimeError, ValueError):  # a name that is too long, or an unknown user's home
        return False


def _split_file(text: str) -> tuple[str, list[str]]:
    """Take settings off the end until a file is left, as its own name may hold commas."""
    pairs: list[str] = []
    while not is_file(text) and (found := _TRAILING_PAIRS.search(text)):
        text, pairs = text[: found.start()], [found.group()[1:], *pairs]
    return text, pairs
