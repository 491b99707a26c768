"""graphfla's build, basins and network. This runs in graphfla's own environment."""

import sys

import pandas as pd
from graphfla.landscape import BooleanLandscape, ProteinLandscape


def analyse(points, fitness, kind=BooleanLandscape):
    landscape = kind(maximize=True).build_from_data(points, fitness, verbose=False)
    return landscape.basins, landscape.get_lon(verbose=False)


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1], dtype={0: str}, keep_default_na=False)
    points = table.iloc[:, 0]
    analyse(points, table["fitness"], BooleanLandscape if points[0].isdigit() else ProteinLandscape)
