"""Print the seconds that one tool takes over arrays in memory, once it has warmed up on smaller ones."""

import sys
import time

import numpy as np

tool, *files = sys.argv[1:]
if tool == "graphfla":
    from graphfla_job import analyse
else:
    import plopnet

    def analyse(points, fitness):
        return plopnet.analyze((points, fitness))


for file in files:
    arrays = dict(np.load(file))
    started = time.perf_counter()
    analyse(**arrays)
print(time.perf_counter() - started)
