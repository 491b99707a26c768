"""Files that Neo4j Browser imports: saved queries, and a style sheet."""

import zipfile
from importlib.resources import files
from pathlib import Path

from plopnet.files import replacing


def write_browser_files(run: str, queries: dict[str, str], folder: Path) -> tuple[Path, Path]:
    """Browser takes a zip file's folder as a folder of favourites, each named by its first line."""
    saved, style = folder / f"{run}-queries.zip", folder / "plopnet.grass"
    with replacing(saved) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, text in queries.items():
            archive.writestr(f"{run}/{name}.cypher", text)
    with replacing(style) as scratch:
        scratch.write_bytes(files(__package__).joinpath(style.name).read_bytes())
    return saved, style
