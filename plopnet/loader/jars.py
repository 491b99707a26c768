"""Downloading Neo4j. It is GPL, so it is fetched on the user's machine and never shipped."""

import logging
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from multiprocessing.pool import ThreadPool
from pathlib import Path

from plopnet.errors import PlopnetError
from plopnet.files import file_digest, replacing
from plopnet.progress import note

VERSION = "5.26.30"
BROWSER = "org.neo4j.client:neo4j-browser:5.26.0"
DOWNLOADS_AT_ONCE = 8

_REMEDY = "set PLOPNET_MAVEN_URL to a Maven mirror, or name a server of your own with --uri"


def pinned_jars() -> dict[str, str]:
    """The SHA-256 of each jar that the server needs, by its Maven coordinates."""
    lines = files(__package__).joinpath("jars.txt").read_text("utf-8").splitlines()
    return dict(line.split() for line in lines if not line.startswith("#"))


def install_server(folder: Path, tick: Callable[[], None]) -> None:
    """Fill `folder` with the server's jars. It appears only once every one has been checked."""
    if folder.is_dir():
        return
    note(f"Downloading Neo4j {VERSION} (125 MB, once only) into {folder}")
    partly = folder.with_name(f"{folder.name}.part")
    partly.mkdir(parents=True, exist_ok=True)
    with ThreadPool(DOWNLOADS_AT_ONCE) as pool:  # its threads, unlike an executor's, do not delay Ctrl-C
        for _ in pool.imap_unordered(partial(_fetch_checked, partly), pinned_jars().items()):
            tick()
    shutil.rmtree(partly / "repository", ignore_errors=True)
    partly.rename(folder)


def install_browser(jar: Path) -> None:
    """Try for Neo4j Browser, which the server can do without.

    It has no pinned digest, so only its web pages are kept: none of it runs in the server.
    """
    if jar.exists():
        return
    scratch = jar.with_suffix(".part")
    try:
        with (
            zipfile.ZipFile(_download(BROWSER, scratch)) as source,
            replacing(jar) as path,
            zipfile.ZipFile(path, "w") as pages,
        ):
            source.getinfo("browser/index.html")
            for entry in source.infolist():
                if entry.filename.startswith("browser/"):
                    pages.writestr(entry.filename, source.read(entry))
    except (PlopnetError, KeyError, zipfile.BadZipFile, zlib.error) as error:
        logging.getLogger(__name__).debug("Neo4j Browser is not available: %s", error)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _fetch_checked(folder: Path, pin: tuple[str, str]) -> None:
    coordinates, digest = pin
    jar = folder / f"{coordinates.replace(':', '-')}.jar"
    if jar.exists():  # checked by a download that was cut short
        return
    fetched = _download(coordinates, folder / "repository")
    if file_digest(fetched) != digest:
        raise PlopnetError(
            f"The download of {fetched.name} does not match its checksum. Try again, {_REMEDY}."
        )
    fetched.replace(jar)


def _download(coordinates: str, repository: Path) -> Path:
    from jgo.maven import MavenContext

    logging.getLogger("jgo").setLevel(logging.ERROR)  # it only warns of a bad checksum; we refuse
    mirror = os.environ.get("PLOPNET_MAVEN_URL")
    context = MavenContext(
        repo_cache=repository, remote_repos={"mirror": mirror.rstrip("/")} if mirror else None, timeout=30
    )
    group, name, version, *classifier = coordinates.split(":")
    artifact = context.project(group, name).at_version(version).artifact(*classifier)
    try:
        if artifact.cached_path:
            artifact.cached_path.unlink(missing_ok=True)  # jgo would take half a file for the whole
        return artifact.resolve()
    except (OSError, RuntimeError) as error:
        cause = "not in the repository" if isinstance(error, RuntimeError) else _cause(error)
        raise PlopnetError(
            f"Cannot download {artifact.filename} for Neo4j: {cause}. Check the connection, {_REMEDY}."
        ) from error


def _cause(error: OSError) -> str:
    """Without the address, which may hold a mirror's password."""
    return error.strerror or type(error).__name__
