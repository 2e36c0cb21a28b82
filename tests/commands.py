"""Calling the installed command as a user does."""

import json
import signal
import subprocess
import sys

COMMAND = [sys.executable, "-m", "jutulgpt"]
SMALL = "Quarter five-spot on a 5 x 5 x 1 grid with 200 mD and 20 % porosity, for 2 years."


def jutulgpt(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )


def heed_ctrl_c():
    """Tests that were started in the background inherit a SIGINT that is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def checks(run, severity="error"):
    return {finding.check for finding in run.findings if finding.severity == severity}


def entry(run, key):
    return next(entry for entry in run.ledger if entry.key == key)
