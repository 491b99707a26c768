"""Finding a Java that can run Neo4j."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from plopnet.errors import PlopnetError

OLDEST = 17

_REMEDY = "Install Java 17 or 21 (JAVA_HOME chooses among several), or name a server of your own with --uri."


def find_java() -> str:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=Path(home, "bin") if home else None)
    if java is None:
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise PlopnetError(f"The private Neo4j needs Java, and there is none {where}. {_REMEDY}")
    version = _version(java)
    if version is None:
        raise PlopnetError(f"The private Neo4j needs Java, and {java} does not run. {_REMEDY}")
    if version < OLDEST:
        raise PlopnetError(f"The private Neo4j cannot run on Java {version} ({java}). {_REMEDY}")
    return java


def _version(java: str) -> int | None:
    answer = subprocess.run([java, "-version"], capture_output=True, text=True, errors="replace")
    found = re.search(r'version "(?:1\.)?(\d+)', answer.stderr)  # Java 8 calls itself 1.8
    return int(found[1]) if found else None
