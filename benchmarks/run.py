"""Run every speed benchmark, or those named, and print Markdown. Each needs the machine to itself."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import psutil

BENCHMARKS = ["landscapes", "scale", "measures", "nearest_better", "optimisers", "neo4j_load"]

print(f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB, {platform.platform()}\n")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"## {name}\n", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
