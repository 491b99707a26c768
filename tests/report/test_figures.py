"""What the figures draw, read back from matplotlib."""

import xml.etree.ElementTree as ET

import matplotlib
import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex

import plopnet
from plopnet.report import figures
from plopnet.report.style import COLOURS
from tests.report.conftest import ODD_LEVELS


def dots(figure):
    return next(each for each in figure.axes[0].collections if isinstance(each, PathCollection))


def test_the_network_shows_fitness_basin_and_funnel(plane):
    figure = figures.temperature_network(plane, nodes=500)
    nodes, plops = dots(figure), plane.plops.to_pydict()
    assert nodes.get_offsets()[:, 1].tolist() == plops["fitness"]
    assert figure.axes[0].yaxis_inverted()  # it is minimised, and fitter is higher
    assert len(set(nodes.get_offsets()[:, 0])) == len(plops["id"])
    large = nodes.get_sizes() > nodes.get_sizes().min()
    areas = (nodes.get_sizes() / plops["basin_size"])[large]
    assert large.sum() > 5 and np.allclose(areas, areas[0])
    colours = [to_hex(colour).upper() for colour in nodes.get_facecolors()]
    assert colours == [COLOURS[funnel - 1] for funnel in plops["funnel"]]


def test_every_line_of_the_network_is_an_edge(nk):
    axes = figures.temperature_network(nk).axes[0]
    id_at = dict(zip(nk.plops["fitness"].to_pylist(), nk.plops["id"].to_pylist(), strict=True))
    barriers = {(edge["source"], edge["target"]): edge["barrier"] for edge in nk.temperature.to_pylist()}
    faint, main = (
        [(id_at[low], id_at[high]) for (_, low), (_, high) in lines.get_segments()]
        for lines in axes.collections[1:]
    )
    assert faint and set(faint) <= set(barriers)
    assert len(main) == 49
    assert axes.collections[2].get_array().tolist() == [barriers[edge] for edge in main]


def test_a_few_poor_peaks_do_not_flatten_the_network():
    peaks = [100, 99.9, 99.8, 99.7, 99.6, 99.5, 2]
    fitness = [value for peak in peaks for value in (peak, 1, 0)]
    axes = figures.temperature_network(plopnet.analyze({"x": range(21), "fitness": fitness})).axes[0]
    heights = axes.yaxis.get_transform().transform(np.array(peaks))
    assert (heights[0] - heights[5]) / (heights[0] - heights[6]) > 0.2


@pytest.mark.parametrize(("by", "branch"), [("step", [0, 4, 4]), ("fitness", [6, 1, 1])])
def test_a_barrier_tree_worked_by_hand(chain, by, branch):
    axes = figures.barrier_tree(chain, by).axes[0]
    assert [label.get_text().split() for label in axes.get_yticklabels()] == [["6", "#1"], ["1", "#2"]]
    assert axes.lines[0].get_xydata()[4:7].T.tolist() == [branch, [1, 1, 0]]


def test_no_branches_of_a_tree_cross(nk):
    for by in ("step", "fitness"):
        branches = figures.barrier_tree(nk, by, leaves=60).axes[0].lines[0].get_xydata().reshape(-1, 4, 2)
        ends = branches[:, 1, 0] * (1 if by == "step" else -1)
        for line, (_, _, (_, parent), _) in enumerate(branches):
            assert parent <= line and (ends[int(parent) + 1 : line] <= ends[line]).all()


def test_steps_and_reach(chain):
    everything, plops = figures.step_sizes(chain).axes[0].containers
    assert [bar.get_height() for bar in everything] == [6, 0, 0, 1]
    assert [bar.get_height() for bar in plops] == [0, 0, 0, 1]
    assert figures.reach(chain).axes[0].lines[0].get_xydata()[:2].tolist() == [[0, 0], [4, 1]]


def test_network_figures_agree_with_the_run(nk):
    networks = [nk.network(graph) for graph in ("temperature", "overlap", "on-walk")]
    for axes, network in zip(figures.degree_distributions(nk).axes, networks, strict=True):
        shares = [[row["degree"], row["share_at_least"]] for row in network["degree_distribution"]]
        assert axes.lines[0].get_xydata().tolist() == shares
    for axes, key in zip(figures.small_world(nk).axes, ("clustering", "path_length"), strict=True):
        for bars, prefix in zip(axes.containers, ("", "random_"), strict=True):
            assert [bar.get_width() for bar in bars] == [network[prefix + key] for network in networks]


def test_a_table_of_two_numbers_has_a_map_in_its_own_units():
    heat, pressure = np.random.default_rng(0).uniform([20, 1e5], [90, 9e5], (400, 2)).T
    fitness = -(((heat - 60) / 70) ** 2) - ((pressure - 3e5) / 8e5) ** 2
    figure = figures.contour_map(plopnet.analyze({"heat": heat, "pressure": pressure, "fitness": fitness}))
    assert (figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()) == ("heat", "pressure")
    assert dots(figure).get_offsets()[0].tolist() == [heat[fitness.argmax()], pressure[fitness.argmax()]]


def test_levels_that_are_words_have_no_map():
    table = {"size": ["S", "M", "L"] * 3, "count": [1] * 3 + [2] * 3 + [3] * 3, "fitness": range(9)}
    with pytest.raises(plopnet.PlopnetError, match="two numbers"):
        figures.contour_map(plopnet.analyze(table, ordered=["size=S,M,L"]))


def test_points_on_a_line_have_a_map_without_contours():
    x = np.linspace(0, 1, 200)
    figure = figures.contour_map(plopnet.analyze({"x": x, "y": 2 * x, "fitness": np.sin(9 * x)}))
    assert len(figure.axes[0].lines[0].get_xdata()) == 200


@pytest.mark.filterwarnings("ignore:Glyph")
def test_saved_text_is_the_users_own_whatever_their_settings(odd, tmp_path):
    with matplotlib.rc_context({"text.usetex": True}):
        figures.barrier_tree(odd, "fitness").savefig(tmp_path / "tree.svg")
    texts = "\n".join(ET.parse(tmp_path / "tree.svg").getroot().itertext())
    assert all(level in texts for level in ODD_LEVELS[:2])


def test_a_figure_takes_a_name_and_shows_itself_in_a_notebook():
    plopnet.analyze("nk:n=6,k=2", name="small")
    assert figures.basin_sizes("small")._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (figures.contour_map, "two numbers"),
        (figures.sampler_trace, "wang-landau"),
        (figures.compare_peaks, "list of runs"),
        (lambda run: figures.temperature_network(run, nodes=0), "1 to 500"),
        (lambda run: figures.barrier_tree(run, leaves=501), "1 to 500"),
        (lambda run: figures.barrier_tree(run, "height"), "step, fitness"),
    ],
)
def test_a_figure_that_does_not_apply(nk, draw, message):
    with pytest.raises(plopnet.PlopnetError, match=message):
        draw(nk)
