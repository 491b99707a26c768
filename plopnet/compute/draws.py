"""Random numbers as pure functions of a key and a counter, so that no result depends on a thread."""

import numpy as np

from plopnet.compute.jit import helper

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@helper
def scramble(word: np.uint64) -> np.uint64:
    """SplitMix64's output function (Steele, Lea and Flood)."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@helper
def random_word(key: np.uint64 | int, counter: np.uint64 | int) -> np.uint64:
    """Word number `counter` of the stream `key`. A word can serve as the key of a stream of its own."""
    return scramble(np.uint64(key) + (np.uint64(counter) + np.uint64(1)) * GOLDEN)


@helper
def below(word: np.uint64, bound: int) -> np.int64:
    """Turn a random word into an integer in [0, bound), for a bound under 2³²."""
    return np.int64(((word >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


@helper
def unit(word: np.uint64) -> float:
    """Turn a random word into a number in [0, 1)."""
    return float(np.int64(word >> np.uint64(11))) * 2.0**-53
