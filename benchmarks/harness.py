"""What the benchmarks share: an environment per peer, a measured process, and a table."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

PEERS = Path(os.environ.get("PLOPNET_PEERS") or platformdirs.user_cache_path("plopnet-peers"))


def peer_python(name: str, *requirements: str, python: str = sys.executable) -> str:
    """The interpreter of an environment that holds a peer, since peers pin libraries that conflict."""
    folder, uv = PEERS / name, [sys.executable, "-m", "uv", "--quiet"]
    if not folder.exists():
        subprocess.run([*uv, "venv", "--python", python, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--python", folder, *requirements], check=True)
    return str(folder / "bin" / "python")


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak; it is never less than this process's own, so keep that small
    output: str


def measure(command: Sequence[object], **environment: str) -> Measured:
    """Run a command that must succeed."""
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command, output)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measured(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak / 1e6, output)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """A Markdown table, with numbers to three digits."""
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(_cell, row)), "|")
    print(flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
