import pytest
from distributed import LocalCluster

import plopnet
from plopnet.studies import lunacek_rates
from plopnet.studies.lunacek_claims import Evidence, claim_rows
from plopnet.studies.lunacek_rates import PAPER_GRID, Rate, Setting, funnel_shares


def test_the_study_runs_on_dask_and_each_row_is_a_trials_command(cli, monkeypatch):
    monkeypatch.setattr(lunacek_rates, "SHORT_BUDGET", 3000)
    monkeypatch.setattr(lunacek_rates, "LONG_BUDGET", 5000)
    monkeypatch.setattr(lunacek_rates, "TRIALS_PER_CELL", 4)
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **loopback) as cluster:
        study = plopnet.study("lunacek-2008", quick=True, trials=6, scheduler=cluster)
    figures = {path.stem for path in (study.folder / "figures").iterdir()}
    assert figures == {"fig1", "fig2", "fig3", "fig4", "fig5", "restarts"}
    assert set(study.table("restarts")["trials"].to_pylist()) == {2}
    assert sorted(filter(None, study.table("restarts")["paper"].to_pylist())) == [0.05, 0.11]
    for row in study.table("fig3").to_pylist():
        options = [f"--{name}={row[name]}" for name in ("optimizer", "population", "trials", "seed")]
        alone = cli.json(
            "trials", f"double-sphere:dim=30,d={row['d']},s={row['s']}", "--budget=3000", *options
        )
        assert alone["success_rate"] == row["success_rate"]
    again = cli.json("study", "lunacek-2008", "--quick", "--trials", 6, "--restart-trials", 2)
    assert again == study.table("claims").to_pylist()


def test_verdicts_follow_from_the_rates():
    """Every optimiser is given its funnel's share, which is the truth for local search alone."""
    shares = funnel_shares(PAPER_GRID)
    settings = [row for _, rows in PAPER_GRID.experiments.values() for row in rows]
    rates = {row: Rate(round(1000 * shares[row.d, row.s]), 1000) for row in settings}
    rates[Setting("double-rastrigin", "csa-es", 400, restarts=True)] = Rate(11, 100)
    claims = {row["quantity"]: row for row in claim_rows(Evidence(PAPER_GRID, rates, shares))}
    for quantity, ours, verdict in [
        ("Double-sphere, s=1: local search", 0.5, "consistent"),
        ("Double-sphere: CMA-ES 14 minus local search", 0, "undecided"),
        ("Double-sphere: CHC, 20 bits minus 10", 0, "holds"),
        ("Double-sphere: funnel share where CHC reaches 0.1", 0.1, "differs"),
        ("Double-Rastrigin: CSA-ES at best", 0.3, "differs"),
        ("Double-Rastrigin: CSA-ES minus prediction", 0.3 - 0.3 * 0.3, "differs"),
        ("Double-Rastrigin, restarts: CSA-ES 400", 0.11, "consistent"),
        ("Double-Rastrigin: best D-CSA-ES over best other", 1, "differs"),
    ]:
        assert (claims[quantity]["ours"], claims[quantity]["verdict"]) == (
            pytest.approx(ours, abs=0.005),
            verdict,
        )
    gap = claims["Double-sphere: CHC, 20 bits minus 10"]
    assert gap["high"] == pytest.approx(1.96 * (2 * 0.432 * 0.568 / 3000) ** 0.5, rel=0.02)


def test_too_many_trials_are_refused(cli):
    assert "10,000" in cli.error("study", "lunacek-2008", "--trials", 10_001)
