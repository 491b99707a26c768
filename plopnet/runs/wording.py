"""Numbers and points as a reader wants them."""

import re

_LONG_DECIMAL = re.compile(r"(?<![\w.])\d+\.\d{8,}(e[-+]?\d+)?")


def number(value: float, digits: int = 3) -> str:
    """Rounded to so many significant digits, though never within its whole part."""
    if 999.5 <= abs(value) < 1e15:
        decimals = max(digits - len(f"{abs(value):.0f}"), 0)
        text = f"{value:,.{decimals}f}"
        return text.rstrip("0").rstrip(".") if decimals else text
    return f"{value:.{max(digits, 3)}g}"


def fitness(value: float) -> str:
    return number(value, 6)


def percent(share: float) -> str:
    """Only none reads 0%, and only all reads 100%."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shortened(text: str, width: int) -> str:
    """One printable line. A longer text loses its middle, as names and points often differ at an end."""
    if len(text) > width:
        head, tail = text[: width // 2], text[len(text) - (width - 1) // 2 :]
        # Half of a number would read as another number.
        text = re.sub(r"(?<= )[-\d.,]*$", "", head) + "…" + re.sub(r"^[-\d.,]*(?= )", "", tail)
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _rounded(value: float) -> str:
    return f"{value:.0f}" if 1e4 <= value < 1e9 else f"{value:.4g}"


def point(text: str, width: int = 120) -> str:
    """A point with its real coordinates rounded."""
    return shortened(_LONG_DECIMAL.sub(lambda match: _rounded(float(match[0])), text), width)
