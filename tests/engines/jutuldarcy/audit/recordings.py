"""What our Julia tracer told the audit while JutulDarcy ran the tests' programs, and its replay without Julia.

A recording holds the messages of one run, each with the reply that the audit gave. A replay hands those messages to
today's audit. It computes nothing in the simulator's place, so it fails as soon as the audit gives another reply.
"""

import hashlib
import json
import lzma
import re
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest

from jutulgpt.engines.case import Case
from jutulgpt.engines.jutuldarcy.audit.host import Host
from jutulgpt.engines.jutuldarcy.deck_copy import write_working_copy
from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from jutulgpt.engines.packing import pack, unpack
from jutulgpt.engines.protocol import Attempt, Observer, Simulation
from jutulgpt.engines.result import Result
from jutulgpt.engines.workers.link import Link
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import is_array_summary

ARCHIVE = Path(__file__).parents[3] / "cases" / "recordings.jsonl.xz"
TRANSCRIPT = "transcript.json"
RENEW = "Where JutulDarcy is installed, run `pytest tests/engines/jutuldarcy/audit --renew-recordings`."
ABSOLUTE_PATH = re.compile(r"""(?<![\w>.)\]}/])~?(?:/[\w.+@-]+){2,}""")

_SMALLEST_ADDRESS = 2**40
_LARGEST_JULIA_INTEGER = 2**63 - 1
_LARGE_TABLE = 5000
_FIELD_DIGITS, _TABLE_DIGITS = 7, 1


class Archive:
    """All recordings, one on each line of one file, because they are alike and so compress well together."""

    def __init__(self, path=ARCHIVE):
        self.path = path

    @cached_property
    def lines(self):
        text = lzma.decompress(self.path.read_bytes()).decode() if self.path.exists() else ""
        return {json.JSONDecoder().raw_decode(line, 1)[0]: line for line in text.splitlines()}

    def __getitem__(self, name):
        assert name in self.lines, f"There is no recording of {name}. {RENEW}"
        return json.loads(self.lines[name])[1]

    def __setitem__(self, name, recording):
        self.lines[name] = json.dumps([name, recording], separators=(",", ":"))

    def save(self):
        text = "".join(f"{self.lines[name]}\n" for name in sorted(self.lines))
        settings = {"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 1 << 26, "nice_len": 273}
        self.path.write_bytes(lzma.compress(text.encode(), filters=[settings]))


def name_of(job, observer):
    """Return the name of a job's recording, which changes with the program and with what is asked of it."""
    program = job.program.parent.name if _is_rendered(job) else job.program.read_text(encoding="utf-8")
    may_refuse = observer.admit is not Observer().admit
    asked = json.dumps([program, job.changes, job.solve, may_refuse], default=lambda edit: {"times": edit.times})
    return f"{job.program.name} {_digest(asked)}"


def _is_rendered(job):
    """A rendered script goes by its folder and not its text, so that a template can be reworded without JutulDarcy."""
    return job.program.name == JutulDarcy.program_name


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class RecordingHost(Host):
    """The audit, which also keeps a transcript of each message, its reply, and the edits that it asked for."""

    def __init__(self, transcript, job, link, request_edit, versions):
        def note_edit(operation, path, values):
            self._edits_asked.append([operation, path, np.asarray(values, dtype=float).tolist()])
            request_edit(operation, path, values)

        super().__init__(job, link, note_edit, versions)
        self._edits_asked, self._exchanges = [], []
        transcript.update(versions=versions, exchanges=self._exchanges)

    def __call__(self, topic, text, values):
        self._edits_asked = []
        reply = super().__call__(topic, text, values)
        exchange = {"topic": topic, "message": json.loads(text), "values": np.array(values).tolist()}
        self._exchanges.append(exchange | {"reply": _reply_in_short(reply), "edits": self._edits_asked})
        return reply


def _reply_in_short(reply):
    """Return a reply without the text of a source file, or the path in an error about one."""
    if reply.startswith("+"):
        return f"+{_digest(reply)}"
    return "-" if reply.startswith("-") else reply


def _folders(job):
    return {"<scratch>": str(job.scratch), "<folder>": str(job.program.parent)}


def _mapped(change, data):
    """Return JSON data with `change` applied to each number and string."""
    if isinstance(data, dict):
        return {key: _mapped(change, value) for key, value in data.items()}
    return [_mapped(change, item) for item in data] if isinstance(data, list) else change(data)


def portable(transcript, job):
    """Return a transcript as a recording: without this machine's paths and addresses, and with fewer digits."""
    numbers = {}

    def neutral(value):
        if isinstance(value, str):
            for placeholder, folder in _folders(job).items():
                value = value.replace(str(Path(folder).resolve()), placeholder).replace(folder, placeholder)
            return ABSOLUTE_PATH.sub("<elsewhere>", value)
        # The audit only compares the identities of objects and the digests of arrays, so any distinct numbers will do.
        if isinstance(value, int) and value >= _SMALLEST_ADDRESS and value != _LARGEST_JULIA_INTEGER:
            return numbers.setdefault(value, len(numbers) + 1)
        return value

    for exchange in transcript["exchanges"]:
        exchange["message"] = _mapped(neutral, exchange["message"])
        exchange["values"] = _rounded(exchange["message"], exchange["values"])
    return transcript


def _arrays(data, path=()):
    """Yield the path and the mark of each array in a message. A mark is [id, digest, start, count, shape]."""
    if isinstance(data, dict) and len(data["$"]) == 5:
        yield path, data["$"]
    elif isinstance(data, dict | list):
        for key, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _arrays(part, (*path, key))


def _rounded(message, values):
    """Return a message's values without the digits that would otherwise be most of the archive.

    These are the last digits of a report step's fields, and nearly all of the simulator's large property tables,
    which the audit only hashes.
    """
    for path, (_, _, start, count, _) in _arrays(message):
        if count > _LARGE_TABLE or path[0] == "fields":
            digits = _TABLE_DIGITS if count > _LARGE_TABLE else _FIELD_DIGITS
            values[start : start + count] = [float(f"{value:.{digits}g}") for value in values[start : start + count]]
    return values


class _Caller:
    """The caller's end of a worker's channel, in the same process."""

    def __init__(self, observer):
        self.observer, self.simulations = observer, []

    def send(self, kind, body):
        if kind == "case":
            self.simulations.append(Simulation(case=Case.model_validate(unpack(pack(body)))))
        elif kind == "result":
            self.simulations[-1].result = Result.model_validate(unpack(pack(body)))

    def receive(self):
        return "admitted", self.observer.admit(self.simulations[-1].case)


def replay(recording, job, observer):
    """Return the attempt that the audit makes of a recording's messages."""
    folders, is_rendered = _folders(job), _is_rendered(job)
    if job.program.suffix == ".DATA":
        job = job.model_copy(update={"program": write_working_copy(job.program, job.scratch)})
    caller, heard = _Caller(observer), {}
    host = RecordingHost(heard, job, Link(caller), lambda *edit: None, recording["versions"])
    for recorded in recording["exchanges"]:
        text = json.dumps(recorded["message"])
        for placeholder, folder in folders.items():
            text = text.replace(placeholder, json.dumps(folder)[1:-1])
        host(recorded["topic"], text, recorded["values"])
        attempt, given = host.attempt(), heard["exchanges"][-1]
        if not (is_rendered and recorded["topic"] == "source"):
            differs = f"The audit answers a `{recorded['topic']}` message otherwise than when it was recorded"
            assert given["reply"] == recorded["reply"], f"{differs}: {attempt.findings}. If that is meant: {RENEW}"
            assert _same_edits(given["edits"], recorded["edits"]), f"{differs}, with other edits. {RENEW}"
    attempt = Attempt.model_validate(unpack(pack(attempt)))
    attempt.simulations = caller.simulations
    return attempt


def _same_edits(first, second):
    return len(first) == len(second) and all(
        one[:2] == other[:2] and one[2] == pytest.approx(other[2], rel=1e-9, abs=0, nan_ok=True)
        for one, other in zip(first, second, strict=True)
    )


def layout(recording):
    """Return the path and type of everything in a recording's messages. Which steps are cut depends on the machine."""

    def parts(data, path):
        if isinstance(data, dict):
            mark = data["$"]
            yield f"{path}: {mark[1] if len(mark) == 2 else 'array'}"
            for key in data.keys() - {"$"}:
                yield from parts(data[key], f"{path}.{key}")
        elif isinstance(data, list):
            for item in data:
                yield from parts(item, f"{path}[]")
        else:
            yield f"{path}: {type(data).__name__}"

    kept = [exchange for exchange in recording["exchanges"] if exchange["message"].get("done", True)]
    return {part for exchange in kept for part in parts(exchange["message"], exchange["topic"])}


def differences(first, second):
    """Return what two attempts differ in, beyond what another machine's rounding could explain."""
    ours, theirs = dict(_facts(first)), dict(_facts(second))
    return {
        name: (ours.get(name), theirs.get(name))
        for name in ours | theirs
        if not same_value(ours.get(name), theirs.get(name), 1e-3 if "result" in name else 1e-9)
    }


def _facts(attempt):
    def found(findings):
        return " ".join(f"{finding.severity}:{finding.check}:{finding.line}" for finding in findings)

    yield "failure", attempt.failure and f"{attempt.failure.kind}:{attempt.failure.line}"
    yield "findings", found(attempt.findings)
    for number, simulation in enumerate(attempt.simulations, 1):
        yield f"case {number}: findings", found(simulation.case.findings)
        for entry in simulation.case.ledger:
            value = entry.value["mean"] if is_array_summary(entry.value) else entry.value
            # A hash changes with the last digit of any number.
            value = re.sub(r"sha256 \w+", "", value) if isinstance(value, str) else value
            yield f"case {number}: {entry.key}", [value, entry.source, entry.evidence]
        if simulation.result and simulation.result.times.size:
            yield f"result {number}: end", [simulation.result.times[-1], simulation.result.mean_pressure[-1]]


class Replayed:
    """Runs a job by replaying its recording."""

    def __init__(self, archive):
        self._archive = archive

    def run(self, job, observer):
        return replay(self._archive[name_of(job, observer)], job, observer)


class Recorded(JutulDarcy):
    """Runs a job on the real simulator, and then renews its recording or asserts that the recording is current."""

    def __init__(self, settings, archive, renew):
        super().__init__(settings)
        self._archive, self._renew = archive, renew

    def _supervisor(self, *arguments, **options):
        supervisor = super()._supervisor(*arguments, **options)
        supervisor.launch.service = "tests.engines.jutuldarcy.audit.recording_worker"
        return supervisor

    def run(self, job, observer):
        attempt, name = super().run(job, observer), name_of(job, observer)
        assert (job.scratch / TRANSCRIPT).exists(), attempt.failure
        fresh = portable(json.loads((job.scratch / TRANSCRIPT).read_text(encoding="utf-8")), job)
        if self._renew:
            self._archive[name] = fresh
        stored = self._archive[name]
        assert layout(stored) == layout(fresh), f"The tracer's messages have changed. {RENEW}"
        assert differences(replay(stored, job, observer), attempt) == {}, f"The recording is out of date. {RENEW}"
        return attempt
