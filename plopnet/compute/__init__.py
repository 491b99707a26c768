"""numba kernels. They take and return plain arrays, and know nothing of files or Neo4j."""
