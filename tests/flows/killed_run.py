"""Not a test: one retraining run, which gets SIGKILL after the method that its argument names."""

import os
import signal
import sys
from pathlib import Path

from evcoref.registry.registry import Registry
from evcoref.registry.s3 import Bucket
from flows.retraining_run import RetrainingRun
from flows.run_report import Report
from flows.settings import SETTINGS, read_settings


def directly(_name, work, *arguments):
    return work(*arguments)


if __name__ == "__main__":
    owner = {"upload": Bucket, "move": Registry}[sys.argv[1]]
    method = getattr(owner, sys.argv[1])

    def fatal(*arguments):
        method(*arguments)
        os.kill(os.getpid(), signal.SIGKILL)

    setattr(owner, sys.argv[1], fatal)
    RetrainingRun(Path.cwd(), read_settings(SETTINGS), Report(), directly).retrain()
