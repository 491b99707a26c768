"""The largest instances that are read. Tours and assignments have the limit of their space."""

MAX_BYTES = 2**28  # once unpacked
MAX_VARIABLES = 50_000
MAX_COUNT = 10**9  # of clauses or entries, far more than a file of the largest size can hold
