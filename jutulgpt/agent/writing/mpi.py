"""A conversion to MPI. It cannot be audited in one process, so it is delivered, linted, and marked as not run."""

import re
import shlex

from jutulgpt.ledger.findings import Finding, error, warning

LAUNCHER = "launch.sh"
NOT_RUN = warning(
    "not_run",
    f"The MPI script was linted but NOT run, so nothing vouches for its results. Start it with {LAUNCHER}.",
)
NOT_CONVERTED = error("not_converted", "MPI was asked for, but the language model's script does not use it.")


def uses_mpi(script: str) -> bool:
    return bool(re.search(r":mpi\b|simulate_reservoir_parray|MPI_PArrayBackend", re.sub(r"#.*", "", script)))


def launch_script(program: str) -> str:
    return (
        "#!/bin/sh\n"
        "# usage: launch.sh PROCESSES, with JULIA_PROJECT naming a project that has JutulDarcy, MPI, HYPRE and\n"
        "# PartitionedArrays. MPI.install_mpiexecjl() provides mpiexecjl.\n"
        f'exec mpiexecjl -n "${{1:?give the number of processes}}" julia "$(dirname "$0")"/{shlex.quote(program)}\n'
    )


def for_another_machine(findings: list[Finding]) -> list[Finding]:
    """The cluster's packages need not be installed here."""
    return [f.model_copy(update={"severity": "warning"}) if f.check == "missing_package" else f for f in findings]
