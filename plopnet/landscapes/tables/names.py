"""What a column's name says about it."""

import fnmatch
import functools
import re
from collections.abc import Container

from plopnet.errors import unknown
from plopnet.landscapes.tables.columns import Column

_RECORD = r"(trial|run|row|sample|experiment|config|configuration|job|clone|record)"
_ID = (
    rf"(.* )?(id|uuid|barcode|timestamp)|{_RECORD}|({_RECORD} ?)?(id|no|nr|num|number|index|idx|name)|"
    r"rank test .*|unnamed \d+|index level \d+|level 0|"
    r"notes?|comments?|remarks?|description|date|datetime.*|status|"
)
_REPEAT = (
    r"((bio|tech|biological|technical) ?)?(rep ?[a-z]?|replicate|replica|repeat|repetition)"
    r"( (\d+|[a-z]|no|num|number|index))?|(.* |random)?seed|random state|(cv )?fold|plate|well"
)
_SPREAD = r"std|sd|se|sem|ci|std? ?dev|std ?err(or)?|standard ?(deviation|error)|uncertainty"
_SPREAD_OF = rf"{_SPREAD}|err|error|sigma|var|variance|cv|lower|upper|p ?val(ue)?|rep(licate)? ?\w|split \d+"
_COUNT = r"(.* )?(counts?|reads|bin)( .*)?|.*barcodes|n|hd|hamming.*|(n|num|number of) ?(mut|aa|subs|rep).*"
_POINT = (
    r"(.* |aa|nt|dna)?(seqs?|sequences?|genotypes?|haplotypes?|variants?|mutants?|mutations?|peptides?|"
    r"(bit ?)?strings?|bits)|protein|dna|rna|points?|solutions?"
)
_LOW = r"loss|error|err|cost|energy|latency|run ?time|wall ?time|rmse|mse|mae|regret|makespan|perplexity"
_HIGH = r"fitness|score|accuracy|acc|auc|f 1|r 2|reward|throughput|yield|profit|performance|efficiency"
_EITHER = (
    r"objective|obj|value|result|outcome|response|target|output|activity|brightness|fluorescence|affinity|"
    r"enrichment|growth( ?rate)?|stability|phenotype|expression|binding|time|duration|memory|mic|kd|ddg"
)
# Names that are all in one case, such as VALLOSS, have lost the gaps between their words.
_BEFORE = r"(.* |mean|median|avg|val|test|train|log|dms)?"
_AFTER = r"( (mean|median|avg|ms|s|sec))?"


@functools.lru_cache(maxsize=2**15)
def words(name: str) -> str:
    """The name as lower-case words, without a unit in brackets: "meanTime_2 (s)" gives "mean time 2"."""
    bare = re.sub(r"(?<=\S)\s+[(\[][^()\[\]]*[)\]]$", "", name[:200])
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)", " ", bare)
    return " ".join(re.findall(r"[^\W_]+", parted.casefold()))


def says(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, words(name)))


def is_id(name: str) -> bool:
    return says(name, _ID) and not is_marked(name)


def is_repeat(name: str) -> bool:
    """Whether the column tells replicates apart, or holds one of them."""
    return says(name, _REPEAT)


def is_spread(name: str, stems: Container[str] = ()) -> bool:
    """Whether the column is an error bar or one replicate of another: fitness_sd is, noise_sd need not be."""
    if says(name, rf"({_SPREAD})( \d+)?( (low|high|lower|upper))?"):
        return True
    found = re.fullmatch(f"(?:{_SPREAD_OF}) (?P<a>.+)|(?P<b>.+?) ?(?:{_SPREAD_OF})", words(name))
    return bool(found and (found["a"] or found["b"]) in stems)


def stem(name: str) -> str:
    """What the column is the mean of."""
    return re.sub(r"^(mean|median|avg|average) ?| (mean|median|avg|average)$", "", words(name))


def is_count(name: str) -> bool:
    return says(name, _COUNT)


def is_point(name: str) -> bool:
    return says(name, _POINT)


def is_fitness(name: str) -> bool:
    return says(name, "(.* )?fitness( .*)?")


def is_marked(name: str) -> bool:
    """Whether the name ends in + or -, which is a common way to mark an objective and its direction."""
    return bool(re.search(r"\w[+-]$", name))


def is_outcome(name: str) -> bool:
    ending = rf"{_BEFORE}({_LOW}|{_HIGH}|{_EITHER})( \d+)?{_AFTER}|f|fx|f x|fit"
    return is_marked(name) or is_fitness(name) or says(name, ending)


def is_known(name: str) -> bool:
    return is_point(name) or is_outcome(name)


def lower_is_better(name: str) -> bool:
    if is_marked(name):
        return name.endswith("-")
    negated = says(name, "(.* )?(neg|negative|minus|inverse) .*") or name.startswith("-")
    return says(name, rf"{_BEFORE}({_LOW}){_AFTER}") and not negated


def find(wanted: str, columns: list[Column]) -> list[Column]:
    """The columns that a user means by a name, a pattern with *, or several of these with commas."""
    found = (
        [column for column in columns if column.name == wanted]
        or [column for column in columns if column.name.casefold() == wanted.strip().casefold()]
        or [column for column in columns if fnmatch.fnmatchcase(column.name.casefold(), wanted.casefold())]
    )
    if not found and "," in wanted:
        return [column for part in wanted.split(",") for column in find(part, columns)]
    if not found and "*" not in wanted:
        found = [column for column in columns if _letters(column.name) == _letters(wanted) != ""]
        found = found if len(found) == 1 else []
    if not found:
        raise unknown("column", wanted, [" ".join(column.name.split())[:60] for column in columns])
    return found


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
