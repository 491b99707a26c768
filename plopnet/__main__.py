"""The command line as a process of its own."""

import gc

from plopnet.cli import main


def run() -> None:
    # Importing numba makes many objects that live to the end. Searching them for garbage slows a short run.
    gc.set_threshold(100_000)
    try:
        main(prog_name="plopnet")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
