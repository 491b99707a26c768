"""From whatever the user hands over to a ranked landscape, with a name and an identity."""

import dataclasses
import hashlib
import json
import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from plopnet.errors import PlopnetError, flag_of
from plopnet.files import file_digest
from plopnet.landscapes.landscape import Landscape
from plopnet.landscapes.problems import Problem, as_problem
from plopnet.landscapes.sample import Sample
from plopnet.landscapes.samplers import draw_sample
from plopnet.landscapes.tables import TableOptions, read_sample
from plopnet.runs.limits import check_sample_fits
from plopnet.runs.options import Options

_SUFFIXES = re.compile(r"(\.(csv|tsv|tab|txt|parquet|pq|xlsx|xlsm|xls|ods))?(\.(gz|bz2|xz|zst|zip))?$", re.I)


class Source:
    """Reads or samples only when asked, so that a stored run can be reused without that work."""

    def __init__(self, given: Any, options: Options, alone: bool = False) -> None:
        """`alone` says that only the PLOPs are wanted, which takes less memory."""
        self.options, self._alone = options, alone
        self.problem = (
            None if isinstance(given, Sample) else as_problem(given, options.space, options.minimize)
        )
        is_path = self.problem is None and isinstance(given, str | os.PathLike)
        self.path = Path(given).expanduser() if is_path else None
        self._given = given
        self._check_options_apply()

    @property
    def label(self) -> str:
        if self.problem:
            return self.problem.spec
        if self._sampled:
            return f"a sample of {self._sampled.spec}"
        return os.fspath(self._given) if self.path else "points in memory"

    @property
    def _sampled(self) -> Problem | None:
        return self._given.problem if isinstance(self._given, Sample) else self.problem

    @property
    def default_name(self) -> str:
        if self.path:
            return _SUFFIXES.sub("", self.path.name).lstrip("._")[:80] or "table"
        if self.problem and self.problem.digest:
            return self.problem.name
        return f"{self._sampled.name if self._sampled else 'table'}-{self.digest[:8]}"

    @cached_property
    def digest(self) -> str:
        """Of the file or the problem. A function or a table in memory is known only by its points."""
        if self.problem and self.problem.digest:
            return hashlib.sha256(f"{self.problem.digest} {self.problem.minimize}".encode()).hexdigest()
        if self.path and os.path.isfile(self.path) and os.access(self.path, os.R_OK):  # noqa: PTH113
            return file_digest(self.path)
        landscape = self.landscape
        digest = hashlib.sha256(json.dumps([landscape.space.describe(), landscape.minimize]).encode())
        digest.update(landscape.points.data)
        digest.update(landscape.fitness.data)
        return digest.hexdigest()

    @cached_property
    def _drawn(self) -> tuple[Landscape, Sample]:
        sample = self._sample()
        landscape = Landscape.rank(sample, self.options.tolerance)
        # The ranked arrays replace the unranked ones, which need not stay in memory.
        return landscape, dataclasses.replace(sample, points=landscape.points, fitness=landscape.fitness)

    @property
    def landscape(self) -> Landscape:
        return self._drawn[0]

    @property
    def sample(self) -> Sample:
        return self._drawn[1]

    def _sample(self) -> Sample:
        if isinstance(self._given, Sample):
            stated = self.options.minimize
            return self._given if stated is None else dataclasses.replace(self._given, minimize=stated)
        if self.problem is None:
            return read_sample(self.path or self._given, self.options.table, self.options.minimize)
        check_sample_fits(self.problem.space, self.options, self._alone)
        return draw_sample(self.problem, self.options.sampling, self.options.seed)

    def _check_options_apply(self) -> None:
        if self.problem is None and self.options.sampling.flags:
            flag = self.options.sampling.flags[0]
            raise PlopnetError(
                f"{flag} is for problems, and all of a table's rows are analysed. Leave it out."
            )
        if (self.problem or isinstance(self._given, Sample)) and self.options.table != TableOptions():
            flag = flag_of(next(iter(self.options.changed())))
            raise PlopnetError(f"{flag} is for tables, and {self.label} is none. Leave it out.")
