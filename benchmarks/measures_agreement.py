"""Compare the standard measures with graphfla's and pflacco's on the same small inputs.

The exit status is 1 if a measure disagrees.
"""

import collections
import itertools
import json
import subprocess
import sys

import numpy as np

EXACT = 1e-7
WALK_ERROR = 0.02  # graphfla estimates the autocorrelation from random walks
PERCENTS = ("02", "05", "10", "25")


def sequence_cases():
    """Fitness has effects of single sites and of pairs, and noise."""
    generator = np.random.default_rng(0)
    for name, alphabet, length, kept in (
        ("10 bits", "01", 10, 1),
        ("80% of 10 bits", "01", 10, 0.8),
        ("4 bases", "ACGT", 4, 1),
    ):
        codes = np.array(list(itertools.product(range(len(alphabet)), repeat=length)))
        symbols = np.eye(len(alphabet))[codes].reshape(len(codes), -1)
        pairs = generator.normal(size=(symbols.shape[1],) * 2)
        fitness = ((symbols @ pairs) * symbols).sum(axis=1) + generator.normal(0, 2, len(codes))
        rows = np.flatnonzero(generator.random(len(codes)) < kept)
        points = ["".join(alphabet[code] for code in codes[row]) for row in rows]
        yield {"name": name, "points": points, "fitness": fitness[rows].tolist(), "minimize": False}
    # Level neighbours, but a single best point.
    points = ["".join(point) for point in itertools.product("01", repeat=9)]
    fitness = [99, *generator.integers(0, 30, len(points) - 1).tolist()]
    yield {"name": "9 bits with ties", "points": points, "fitness": fitness, "minimize": False}


def vector_cases():
    generator = np.random.default_rng(0)
    for dimension, count in (2, 500), (10, 1000):
        points = generator.uniform(-5, 5, (count, dimension))
        fitness = (points**2 + 10 - 10 * np.cos(2 * np.pi * points)).sum(axis=1)
        name = f"{dimension}-D Rastrigin"
        yield {"name": name, "points": points.tolist(), "fitness": fitness.tolist(), "minimize": True}


def ours(case):
    import plopnet

    points = case["points"] if isinstance(case["points"][0], str) else np.array(case["points"])
    options = {} if isinstance(points, list) else {"kind": "vectors"}
    run = plopnet.analyze((points, np.array(case["fitness"], float)), minimize=case["minimize"], **options)
    found = run.measures()
    if "no_epistasis" in found:
        found["no_or_magnitude_epistasis"] = found["no_epistasis"] + found["magnitude_epistasis"]
    optima = run.table("local-optima")
    found["basin_sizes"] = optima["basin_size"].to_pylist()
    return found


def graphfla(case):
    from graphfla import analysis

    landscape = _graphfla_landscape(case["points"], case["fitness"])
    kinds = analysis.classify_epistasis(landscape, sample_cut_prob=0)
    found = {
        "fdc": analysis.fdc(landscape, "pearson"),
        "fdc_spearman": analysis.fdc(landscape),
        "neutrality": analysis.neutrality(landscape, threshold=0),
        "accessibility": analysis.global_optima_accessibility(landscape),
        "accessible_path_length": analysis.mean_path_length_to_global_optimum(landscape),
        "roughness_to_slope": _graphfla_roughness(case),
        "no_or_magnitude_epistasis": kinds["magnitude"],
        "sign_epistasis": kinds["sign"],
        "reciprocal_sign_epistasis": kinds["reciprocal_sign"],
    }
    if found["neutrality"]:  # the rest differ by definition where neighbours are level
        return found
    sizes = landscape.basins.to_numpy()[landscape.lo_index]
    heights = np.array(landscape.graph.vs["fitness"])[landscape.lo_index]
    return found | {
        "autocorrelation": analysis.autocorrelation(landscape, walk_length=2000, walk_times=100, seed=0),
        "neighbour_fitness_correlation": analysis.neighbor_fitness_correlation(landscape),
        "local_optima_share": analysis.local_optima_ratio(landscape),
        "basin_fitness_correlation": analysis.basin_fitness_correlation(landscape),
        "basin_sizes": sizes[np.argsort(-heights)].tolist(),
    }


def _graphfla_landscape(points, fitness):
    from graphfla.landscape import BooleanLandscape, DNALandscape

    kind = BooleanLandscape if points[0].isdigit() else DNALandscape
    return kind(maximize=True).build_from_data(points, fitness, verbose=False)


def _graphfla_roughness(case):
    """graphfla measures the slope from each site's first symbol, so let each symbol be first in turn."""
    from graphfla import analysis

    alphabet = "".join(sorted(set("".join(case["points"]))))
    inverses = []
    for turn in range(len(alphabet)):
        renamed = str.maketrans(alphabet, alphabet[turn:] + alphabet[:turn])
        points = [point.translate(renamed) for point in case["points"]]
        inverses.append(1 / analysis.r_s_ratio(_graphfla_landscape(points, case["fitness"])))
    return 1 / np.mean(inverses)


def pflacco(case):
    from pflacco.classical_ela_features import calculate_dispersion, calculate_nbc

    points, fitness = np.array(case["points"]), np.array(case["fitness"])
    nbc, spread = calculate_nbc(points, fitness), calculate_dispersion(points, fitness)
    return {
        "nbc_sd_ratio": nbc["nbc.nn_nb.sd_ratio"],
        "nbc_mean_ratio": nbc["nbc.nn_nb.mean_ratio"],
        "nbc_correlation": nbc["nbc.nn_nb.cor"],
        "nbc_ratio_cv": nbc["nbc.dist_ratio.coeff_var"],
        "nbc_fitness_correlation": nbc["nbc.nb_fitness.cor"],
        **{f"dispersion_ratio_{best}": spread[f"disp.ratio_mean_{best}"] for best in PERCENTS},
        **{f"dispersion_difference_{best}": spread[f"disp.diff_mean_{best}"] for best in PERCENTS},
    }


PEERS = {
    "graphfla": (graphfla, sequence_cases, "graphfla==0.4.0"),
    "pflacco": (pflacco, vector_cases, "pflacco==1.2.2"),
}


def gaps(peer):
    """Per measure, the gap on each input."""
    from harness import peer_python

    _, make_cases, requirement = PEERS[peer]
    cases, found = list(make_cases()), collections.defaultdict(list)
    command = [peer_python(peer, requirement), "-W", "ignore", __file__, peer]
    answers = subprocess.run(command, input=json.dumps(cases), stdout=subprocess.PIPE, text=True, check=True)
    for own, theirs in zip(map(ours, cases), json.loads(answers.stdout.splitlines()[-1]), strict=True):
        for name, value in theirs.items():
            found[name].append(np.abs(np.subtract(own[name], value)).max())
    return found


def main():
    from harness import print_table

    rows = [
        [name, peer, len(each), float(np.max(each))] for peer in PEERS for name, each in gaps(peer).items()
    ]
    print_table(["Measure", "Peer", "Inputs", "Largest gap"], rows)
    wrong = [
        name for name, *_, gap in rows if not gap <= (WALK_ERROR if name == "autocorrelation" else EXACT)
    ]
    sys.exit(f"These differ: {', '.join(wrong)}" if wrong else 0)


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps([PEERS[sys.argv[1]][0](case) for case in json.load(sys.stdin)]))
    else:
        main()
