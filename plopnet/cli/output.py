"""Printing a command's result, a dict or an Arrow table, as text, JSON or CSV."""

import contextlib
import functools
import json
import math
import sys
from collections.abc import Callable
from typing import Any

import click


def prints_result(command: Callable[..., Any]) -> Callable[..., None]:
    """Give a command `--format`, and print what it returns: text as it is, and nothing for None."""

    @click.option(
        "--format",
        "style",
        type=click.Choice(["table", "json", "csv"], case_sensitive=False),
        default="table",
        show_default=True,
        help="How to print the result.",
    )
    @functools.wraps(command)
    def wrapper(*args: Any, style: str, **options: Any) -> None:
        with contextlib.redirect_stdout(sys.stderr):  # a user's function may print
            result = command(*args, **options)
        if isinstance(result, str):
            click.echo(result.rstrip())
        elif result is not None:
            {"table": _print_text, "json": _print_json, "csv": _print_csv}[style](result)

    return wrapper


def _print_json(result: Any) -> None:
    plain = result if isinstance(result, dict) else result.to_pylist()
    click.echo(json.dumps(_finite(plain), indent=2, default=str))


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_csv(result: Any) -> None:
    import pyarrow as pa

    from plopnet.files import write_csv

    sys.stdout.flush()
    write_csv([pa.Table.from_pylist([result]) if isinstance(result, dict) else result], sys.stdout.buffer)


def _print_text(result: Any) -> None:
    if isinstance(result, dict):
        columns = [_padded(list(result), False), [_cell(value) for value in result.values()]]
    else:
        columns = [_column(name, values) for name, values in result.to_pydict().items()]
    click.echo("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)))


def _column(name: str, values: list[Any]) -> list[str]:
    numeric = all(isinstance(value, int | float | None) for value in values)
    return _padded([_cell(value) for value in (name, *values)], numeric)


def _padded(cells: list[str], right: bool) -> list[str]:
    width = max(map(len, cells), default=0)
    return [cell.rjust(width) if right else cell.ljust(width) for cell in cells]


def _cell(value: Any) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"
        case list():
            return ", ".join(map(_cell, value))
        case dict():
            return ", ".join(f"{key}={_cell(item)}" for key, item in value.items())
    text = str(value)
    return text if text.isprintable() else repr(text)[1:-1]  # a terminal would obey control characters
