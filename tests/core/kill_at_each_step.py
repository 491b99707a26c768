"""Run a command in copies of a workspace, killing it one step later each time.

Arguments: the workspace, a folder for the copies, and the command's own.
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

from plopnet.cli import main

STEPS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"}


def run(workspace):
    main([*sys.argv[3:], "--workspace", str(workspace)], standalone_mode=False)


def die_at(step, workspace):
    counter = itertools.count()

    def hook(event, arguments):
        if event in STEPS and str(workspace) in str(arguments[0]) and next(counter) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


run(shutil.copytree(sys.argv[1], Path(sys.argv[2]) / "undisturbed"))
for step in itertools.count():
    workspace = shutil.copytree(sys.argv[1], Path(sys.argv[2]) / f"killed-{step}")
    if not os.fork():
        die_at(step, workspace)
        run(workspace)
        os._exit(0)
    if (status := os.waitstatus_to_exitcode(os.wait()[1])) != -signal.SIGKILL:
        sys.exit(status)
