"""A conversion to MPI. It cannot be audited in one process, so it is delivered, linted, and marked as not run."""

from jutulgpt.ledger.findings import Finding, error, warning

LAUNCHER = "launch.sh"
NOT_RUN = warning(
    "not_run",
    f"The MPI script was linted but NOT run, so nothing vouches for its results. Start it with {LAUNCHER}.",
)
NOT_CONVERTED = error("not_converted", "MPI was asked for, but the language model's script does not use it.")


def for_another_machine(findings: list[Finding]) -> list[Finding]:
    """Return lint's findings with a missing package as a warning, since only the cluster needs it."""
    return [f.model_copy(update={"severity": "warning"}) if f.check == "missing_package" else f for f in findings]
