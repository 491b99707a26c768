"""Write plopnet/loader/jars.txt again, after a change of `jars.VERSION`: python -m tests.neo4j.pin_jars"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jgo

from plopnet.files import file_digest
from plopnet.loader import jars


def pin(artifact):
    parts = [artifact.groupId, artifact.artifactId, artifact.version, artifact.classifier]
    return f"{':'.join(filter(None, parts))} {file_digest(artifact.resolve())}\n"


def main():
    root = f"org.neo4j:neo4j:{jars.VERSION}"
    with ThreadPoolExecutor(jars.DOWNLOADS_AT_ONCE) as pool:
        lines = sorted(pool.map(pin, jgo.resolve(root)))
    header = (
        f"# {root} and all that it needs to run, each with its SHA-256. Made by tests/neo4j/pin_jars.py.\n"
    )
    Path(jars.__file__).with_suffix(".txt").write_text(header + "".join(lines), "utf-8")


if __name__ == "__main__":
    main()
