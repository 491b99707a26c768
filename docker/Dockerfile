# The plopnet command. Build it from the project's root, as compose.yaml does.
FROM python:3.13-slim

WORKDIR /src
COPY pyproject.toml README.md ./
COPY plopnet plopnet
RUN pip install --no-cache-dir . && install -d -m 1777 /cache

# Any user may run it, so that the files it writes in /data belong to that user.
ENV HOME=/cache NUMBA_CACHE_DIR=/cache/numba
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["plopnet"]
CMD ["--help"]
