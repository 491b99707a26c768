"""From a table of protein variants to a page that can be sent to a colleague.

python protein_report.py [TABLE]
"""

import sys
from pathlib import Path

import plopnet
from plopnet.report import figures

table = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("variants.csv")
run = plopnet.analyze(table)

# A table with gaps shows false peaks, so each has a confidence: its chance of being real.
for peak in run.plops.slice(0, 5).to_pylist():
    confidence = "unknown" if peak["confidence"] is None else f"{peak['confidence']:.0%}"
    print(f"{peak['point']}  fitness {peak['fitness']:.3f}  confidence {confidence}")

print("Wrote", plopnet.write_report(run, "protein.html"))
figures.temperature_network(run).savefig("protein-network.pdf")
