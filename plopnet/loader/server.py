"""The private Neo4j: one per user, on the loopback interface, started on demand."""

import os
import re
import secrets
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs
import psutil

from plopnet.errors import PlopnetError
from plopnet.loader import jars
from plopnet.loader.java import find_java
from plopnet.progress import note, task

HOST = "127.0.0.1"
USERNAME = "neo4j"
START_SECONDS = 300
STOP_SECONDS = 120
POLL_SECONDS = 0.1

_ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"
_JAVA_FLAGS = [
    *(
        f"--add-opens=java.base/{package}=ALL-UNNAMED"
        for package in ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
    ),
    "--enable-native-access=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Dfile.encoding=UTF-8",
    "-XX:+UseParallelGC",
    "-Xmx1g",
]
_SETTINGS = {
    "server.default_listen_address": HOST,
    "server.bolt.enabled": "true",
    "server.http.enabled": "true",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "db.tx_log.preallocate": "false",  # or an empty database takes 500 MB
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.checkpoint": "periodic",
    "db.checkpoint.interval.time": "2m",  # the log of a large load is dropped only at a checkpoint
    "server.memory.pagecache.size": "1g",
}

Tick = Callable[[], None]


class PrivateServer:
    """The server whose files are under `home`. It outlives the process that starts it."""

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        home = home or os.environ.get("PLOPNET_HOME") or platformdirs.user_data_path("plopnet", False)
        self.home = Path(home).expanduser().resolve()
        self.jars = self.home / f"neo4j-{jars.VERSION}"
        self.browser_jar = self.home / "neo4j-browser.jar"
        self.folder = self.home / "neo4j"
        self.log = self.folder / "console.log"
        self._config = self.folder / "conf" / "neo4j.conf"
        self.password_file = self.folder / "password"

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self._port('bolt')}"

    @property
    def browser(self) -> str | None:
        """The address of Neo4j Browser, with its login form filled in, if the server has it."""
        if not self.browser_jar.exists():
            return None
        login = f"dbms=bolt://{USERNAME}@{HOST}:{self._port('bolt')}&db=neo4j"
        return f"http://{HOST}:{self._port('http')}/browser/?{login}"

    @property
    def password(self) -> str:
        if not self.password_file.exists():
            raise PlopnetError("The private Neo4j has no password yet. Start it with `plopnet db start`.")
        return self.password_file.read_text("utf-8").strip()

    @property
    def ready(self) -> bool:
        # The log is asked, not the port: a stranger may be listening there.
        return self.process() is not None and " Started." in self._logged()

    def process(self) -> psutil.Process | None:
        """The server, known by its owner and its command line. No stored process id can go stale."""
        if not self._config.exists():
            return None
        marks, user = {_ENTRY_POINT, f"--home-dir={self.folder}"}, psutil.Process().username()
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                java = process.name().startswith("java") and process.username() == user
                if java and marks <= set(process.cmdline()):
                    return process
        return None

    def status(self) -> dict[str, Any]:
        process = self.process()
        if process is None:
            return {"running": False, "home": str(self.home)}
        place = {"uri": self.uri, "browser": self.browser, "username": USERNAME}
        return {"running": True, **place, "pid": process.pid, "home": str(self.home)}

    def start(self, port: int | None = None, http_port: int | None = None) -> None:
        """Return once the server answers, downloading and starting it if need be."""
        with task("Starting Neo4j", None) as advance:
            self._start({"bolt": port, "http": http_port}, lambda: advance(1))

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Start the server during other work. The delay spares it when that work is refused at once."""

        def attempt() -> None:
            with suppress(PlopnetError):  # `start` will meet the same error, and report it
                self._start({"bolt": None, "http": None}, lambda: None)

        timer = threading.Timer(1, attempt)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if self.process() is None:
            return False
        with task("Stopping Neo4j", None) as advance, self._exclusive(lambda: advance(1)):
            if process := self.process():
                process.terminate()
                if not _wait(lambda: self.process() is None, STOP_SECONDS, lambda: advance(1)):
                    process.kill()  # it recovers from its transaction log at the next start
        return True

    def _start(self, ports: dict[str, int | None], tick: Tick) -> None:
        with self._exclusive(tick):
            if self.process() is None:
                self._launch(ports, tick)
            elif any(port not in (None, self._port(kind)) for kind, port in ports.items()):
                raise PlopnetError(f"Neo4j is running at {self.uri}. Run `plopnet db stop` to change ports.")
            _wait(lambda: self.ready or self.process() is None, START_SECONDS, tick)
            if not self.ready:
                raise self._failure()

    @contextmanager
    def _exclusive(self, tick: Tick) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = FileLock(self.folder / "lock")
            while not lock.is_locked:
                with suppress(Timeout):
                    lock.acquire(POLL_SECONDS)
                tick()
            try:
                yield
            finally:
                lock.release()
        except OSError as error:
            raise PlopnetError(
                f"Cannot keep Neo4j in {self.home}: {error.strerror}. Set PLOPNET_HOME to another folder."
            ) from error

    def _launch(self, ports: dict[str, int | None], tick: Tick) -> None:
        java = find_java()
        jars.install_server(self.jars, tick)
        jars.install_browser(self.browser_jar)
        self._configure(ports)
        note("Starting the private Neo4j. It runs until `plopnet db stop`.")
        if not self.password_file.exists():
            self._set_password(java)
        home = [f"--home-dir={self.folder}", f"--config-dir={self._config.parent}"]
        child = self._java(java, _ENTRY_POINT, *home, "--console-mode")
        threading.Thread(target=child.wait, daemon=True).start()  # or a stopped server lingers as a zombie
        _wait(lambda: child.returncode is not None or self.process() is not None, START_SECONDS, tick)

    def _configure(self, wanted: dict[str, int | None]) -> None:
        settings = dict(_SETTINGS)
        with ExitStack() as held:
            for kind, port in wanted.items():
                listener = held.enter_context(_reserve(port, self._port(kind)))
                address = f"{HOST}:{listener.getsockname()[1]}"
                settings[f"server.{kind}.listen_address"] = address
                settings[f"server.{kind}.advertised_address"] = address
        self._config.parent.mkdir(exist_ok=True)
        self._config.write_text("".join(f"{key}={value}\n" for key, value in settings.items()), "utf-8")

    def _set_password(self, java: str) -> None:
        draft = self.password_file.with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_hex(16), "utf-8")
        # Given as @FILE, the password stays out of the process list.
        tool = self._java(java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", f"@{draft}")
        if tool.wait():
            raise self._failure()
        draft.replace(self.password_file)

    def _java(self, java: str, *arguments: str) -> subprocess.Popen[bytes]:
        classpath = os.pathsep.join([str(self.jars / "*"), str(self.browser_jar)])
        environment = {key: value for key, value in os.environ.items() if not key.startswith("NEO4J_")}
        with self.log.open("wb") as log:
            return subprocess.Popen(
                [java, *_JAVA_FLAGS, "-cp", classpath, *arguments],
                cwd=self.folder,
                env=environment | {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self._config.parent)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Each system's way to keep the terminal's Ctrl-C and closing from the server.
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )

    def _port(self, kind: str) -> int:
        """The port of the latest start, or 0."""
        text = self._config.read_text("utf-8") if self._config.exists() else ""
        found = re.search(rf"server\.{kind}\.listen_address=.*:(\d+)", text)
        return int(found[1]) if found else 0

    def _logged(self) -> str:
        return self.log.read_text("utf-8", errors="replace") if self.log.exists() else ""

    def _failure(self) -> PlopnetError:
        causes = re.findall(r"^(?:Caused by|Error): (.{1,200})", self._logged(), re.MULTILINE)
        cause = f" ({causes[-1].strip()})" if causes else ""
        return PlopnetError(
            f"Neo4j did not start{cause}. See {self.log}, or delete {self.folder} and {self.jars} "
            "to begin afresh; runs can be loaded again from their folders."
        )


def _reserve(wanted: int | None, previous: int) -> socket.socket:
    """The wanted port; else the previous one, as Browser keeps its settings by port; else any."""
    try:
        return socket.create_server((HOST, wanted or previous))
    except OSError as error:
        if wanted:
            raise PlopnetError(
                f"Port {wanted} is taken or not allowed. Choose another --port or --http-port, "
                "or leave them out to get free ones."
            ) from error
        return socket.create_server((HOST, 0))


def _wait(done: Callable[[], bool], seconds: float, tick: Tick) -> bool:
    deadline = time.monotonic() + seconds
    while not done():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
        tick()
    return True
