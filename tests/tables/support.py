import numpy as np
import pytest

from plopnet import PlopnetError
from plopnet.landscapes.tables import TableOptions, read_sample


def read(source, minimize=None, **options):
    return read_sample(source, TableOptions(**options), minimize)


def values(source, **options):
    """What was read, as each point's text and its fitness."""
    sample = read(source, **options)
    return dict(zip(sample.space.format(sample.points).to_pylist(), sample.fitness.tolist(), strict=True))


def refusal(source, **options):
    with pytest.raises(PlopnetError) as caught:
        read(source, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def hyperparameters(count=200, seed=0):
    generator = np.random.default_rng(seed)
    optimizer = generator.choice(["adam", "sgd", "rmsprop"], count)
    return {
        "optimizer": optimizer,
        "learning_rate": 10 ** generator.uniform(-5, 0, count),
        "dropout": generator.random(count),
        "layers": generator.integers(1, 6, count),
        "momentum": np.where(optimizer == "sgd", generator.choice([0.5, 0.9, 0.99], count), np.nan),
        "accuracy": generator.random(count),
    }


def structure(run):
    """All of a run that names no point and no fitness."""
    plops = run.plops.select(["id", "rank", "los", "out_step", "basin_size", "barrier", "funnel"])
    return plops.to_pydict(), run.temperature.to_pydict(), run.overlap.to_pydict()
