"""Khor's Tables 1 and 2 over 30 instances, against the paper. Fails if a value lies outside its tolerance.

A workspace may be given, whose finished cells are then reused.
"""

import sys
import tempfile

from harness import print_table

import plopnet


def tolerance(row):
    if row["table"] == "table-1":
        return 0.01 if row["sample"] == "ENUM" else 0.15 * row["paper"]
    if (row["table"], row["quantity"]) == ("table-2", "mean"):
        return 0.025
    return 0 if row["quantity"] == "PLOPs" else None  # HIFF's counts


def main():
    with tempfile.TemporaryDirectory() as scratch:
        study = plopnet.study("khor-2012", workspace=sys.argv[1] if sys.argv[1:] else scratch)
    lines = []
    for row in study.table().to_pylist():
        if (allowed := tolerance(row)) is not None:
            verdict = "yes" if abs(row["ours"] - row["paper"]) <= allowed else "no"
            figures = [f"{value:.4g}" for value in (row["paper"], row["ours"], allowed)]
            lines.append([row["table"], row["problem"], row["sample"], *figures, verdict])
    print_table(["Table", "Problem", "Sample", "Paper", "Ours", "Tolerance", "Within"], lines)
    print_table(
        ["Claim", "Verdict"],
        [[row["statement"], row["verdict"]] for row in study.table("claims").to_pylist()],
    )
    sys.exit(any(line[-1] == "no" for line in lines))


if __name__ == "__main__":
    main()
