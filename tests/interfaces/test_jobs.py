"""Events, answers and cancelling, which all four interfaces get from a job."""

import threading

import pytest

from jutulgpt.agent.nodes.ask import QUESTION
from jutulgpt.errors import UsageError
from jutulgpt.interfaces.jobs import Asked, Finished, Job, Notice
from jutulgpt.interfaces.service import Service
from tests.commands import SMALL, checks, entry


def planning(service):
    return service.start(service.tasks([], SMALL, dry_run=True))


def test_a_question_is_an_event_and_its_answer_reaches_the_ledger(settings):
    job, finished = planning(Service(settings, asks=True)), []
    for event in job.events():
        if isinstance(event, Asked):
            is_viscosity = event.question[QUESTION]["key"] == "fluid.oil.viscosity"
            job.answer({QUESTION: "8 cP" if is_viscosity else ""})
        elif isinstance(event, Finished):
            finished.append(event.runs)
    ((run,),) = finished
    assert job.wait() == finished
    assert (run.header.verdict, entry(run, "fluid.oil.viscosity").value) == ("planned", pytest.approx(0.008))


def test_ctrl_c_at_a_question_leaves_a_run_that_resumes(settings):
    def press_ctrl_c(event):
        if isinstance(event, Asked):
            raise KeyboardInterrupt

    job = planning(Service(settings, asks=True))
    ((run,),) = job.wait(press_ctrl_c)
    assert job.is_cancelled and checks(run) == {"cancelled"}
    ((resumed,),) = Service(settings).resume(run.folder).wait()
    assert resumed.header.verdict == "planned"


def test_a_listener_that_fails_stops_the_work(settings):
    stopped = []

    def work(job):
        job.emit(Notice("begun"))
        stopped.append(job.context.cancel.wait(timeout=60))

    with pytest.raises(ZeroDivisionError):
        Job(work, settings).wait(lambda event: 1 / 0)
    assert stopped == [True]


def test_the_works_error_is_raised_to_the_caller(settings, tmp_path):
    with pytest.raises(UsageError, match="not a run"):
        Service(settings).resume(tmp_path).wait()


@pytest.mark.parametrize("untrusted", [False, True])
def test_all_that_an_untrusted_caller_sends_is_marked(settings, tmp_path, untrusted):
    (script := tmp_path / "model.jl").write_text("1 + 1")
    (requests := tmp_path / "two.txt").write_text(f"{SMALL}\n---\n{SMALL}")
    service = Service(settings, untrusted=untrusted)
    ((earlier,),) = planning(Service(settings)).wait()
    tasks = service.tasks([script, requests, earlier.folder]) + service.tasks([], SMALL)
    assert [task.untrusted for task in tasks] == [untrusted] * 5


def test_a_question_that_was_not_yet_put_is_withdrawn_by_a_cancel(settings):
    is_queued = threading.Event()

    def work(job):
        job.emit(Asked({QUESTION: "Porosity?"}))
        is_queued.set()

    job = Job(work, settings, asks=True)
    assert is_queued.wait(timeout=60)
    job.cancel()
    assert list(job.events()) == []
