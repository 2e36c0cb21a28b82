import json
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from jutulgpt.engines.protocol import Observer
from jutulgpt.engines.workers import confinement
from jutulgpt.engines.workers.registry import list_workers, registry_folder

enforced = pytest.mark.skipif(confinement.obstacle() is not None, reason=str(confinement.obstacle()))

TRY_EACH = """
import json, os, resource, socket, subprocess
from pathlib import Path
succeeded = []
for name, code in {actions!r}.items():
    try:
        exec(code)
        succeeded.append(name)
    except (OSError, subprocess.CalledProcessError):
        pass
print(json.dumps(succeeded))
"""


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "secret.txt"
    path.write_text("planted-secret")
    path.chmod(0o600)
    return path


@pytest.fixture
def actions(secret):
    """What confined code must not manage, each against something that this test owns."""
    with (
        tempfile.TemporaryDirectory() as short,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as stream,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        stream.bind(f"{short}/stream")
        stream.listen()
        datagram.bind(f"{short}/datagram")
        file, folder = repr(str(secret)), repr(str(secret.parent))
        yield {
            "read": f"open({file}).read()",
            "read in a child": f"subprocess.run(['cat', {file}], check=True, capture_output=True)",
            "read through a link": f"os.symlink({file}, 'soft'); open('soft').read()",
            "hard link": f"os.link({file}, Path({folder}, 'hard'))",
            "list": f"os.listdir({folder})",
            "another's environment": f"open('/proc/{bystander.pid}/environ').read()",
            "write": f"Path({folder}, 'new').write_text('x')",
            "truncate": f"os.truncate({file}, 14)",
            "TCP": f"socket.create_connection({tcp.getsockname()})",
            "UDP": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "Unix stream": f"socket.socket(socket.AF_UNIX).connect('{short}/stream')",
            "Unix datagram": f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{short}/datagram')",
            "signal": f"os.kill({bystander.pid}, 0)",
            "another's limits": f"resource.prlimit({bystander.pid}, resource.RLIMIT_CORE, (0, 0))",
        }


@enforced
def test_what_unconfined_code_can_do_confined_code_cannot(bench, actions):
    code = TRY_EACH.format(actions=actions)
    assert json.loads(bench.run(code, confined=True).output) == []
    assert json.loads(bench.run(code).output) == list(actions)


@enforced
def test_the_oldest_landlock_confines_as_well(actions, tmp_path):
    (home := tmp_path / "home").mkdir()
    confine = (
        "from pathlib import Path\n"
        "from jutulgpt.engines.workers import confinement\n"
        "confinement.landlock_version = lambda: 1\n"
        "confinement.confine([], Path.cwd())\n"
    )
    code = confine + TRY_EACH.format(actions=actions)
    assert json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=home)) == []


@enforced
def test_permissions_and_times_outside_stay_as_they_are(bench, secret):
    before = secret.stat()
    bench.pid(f"os.chmod({str(secret)!r}, 0o777); os.utime({str(secret)!r}, (0, 0))", confined=True)
    assert (secret.stat().st_mode, secret.stat().st_mtime) == (before.st_mode, before.st_mtime)


@enforced
def test_the_installation_is_read_only_and_other_workers_are_out_of_reach(bench):
    bench.pid()
    [address] = registry_folder(bench.settings).glob("*/socket")
    actions = {
        "read the installation": "import numpy; open(numpy.__file__).close()",
        "write the installation": "import numpy; open(numpy.__file__, 'a').close()",
        "reach a worker": f"socket.socket(socket.AF_UNIX).connect({str(address)!r})",
    }
    assert json.loads(bench.run(TRY_EACH.format(actions=actions), confined=True).output) == ["read the installation"]


@enforced
def test_inputs_go_in_and_only_plain_output_comes_back(bench, secret, tmp_path):
    (table := tmp_path / "table.csv").write_text("table")
    job = bench.job(
        "from pathlib import Path\n"
        "here = job.program.parent\n"
        "Path('out').mkdir()\n"
        "Path('out/sum').write_text((here / 'arrays/a').read_text() + (here / '../table.csv').read_text())\n"
        f"os.symlink({str(secret)!r}, 'link'); os.symlink({str(tmp_path)!r}, 'folder'); os.mkfifo('pipe')\n"
        f"files = [job.inputs[0], {str(secret)!r}]\n"
        "print(os.listdir(here / 'arrays'), job.program)",
        confined=True,
        inputs=[table],
    )
    (arrays := job.program.with_name("arrays")).mkdir()
    (arrays / "a").write_text("array ")
    (arrays / "linked").symlink_to(secret)
    attempt = bench.supervisor().run(job, Observer())
    assert attempt.output == f"['a'] {job.program}\n"
    assert sorted(path.relative_to(job.scratch) for path in job.scratch.rglob("*")) == [Path("out"), Path("out/sum")]
    assert (job.scratch / "out/sum").read_text() == "array table"
    assert attempt.files == [table]


@enforced
def test_a_missing_input_is_named(bench, tmp_path):
    failure = bench.run(confined=True, inputs=[tmp_path / "absent.csv"]).failure
    assert "absent.csv" in failure.message


@enforced
def test_a_confined_worker_serves_one_run_with_its_repairs(bench):
    first = bench.pid(confined=True, session="run 1")
    [spare] = bench.until(lambda: [worker.pid for worker in list_workers(bench.settings) if worker.pid != first])
    assert bench.pid(confined=True, session="run 1") == first
    assert bench.pid() not in (first, spare)
    assert bench.pid(confined=True) == spare
    assert bench.gone(spare)
    bench.supervisor().end_session("run 1")
    assert bench.gone(first)


def test_untrusted_code_is_refused_where_it_cannot_be_confined(bench, monkeypatch):
    monkeypatch.setattr(confinement, "obstacle", lambda: "this kernel is too old")
    failure = bench.run("print('ran')", confined=True).failure
    assert failure.kind == "unavailable"
    assert "this kernel is too old" in failure.message
    assert bench.gone(bench.pid(confined=True, settings={"allow_unconfined": True}))
