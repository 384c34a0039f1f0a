import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from discdash.jobs import queue as jobs
from discdash.jobs import worker
from discdash.runs import store
from discdash.tasks.implicit.config import ImplicitConfig

WAIT = "waiting_work:wait_for_release"


@pytest.fixture(autouse=True)
def queue(home, monkeypatch):
    here = Path(__file__).parent
    monkeypatch.setenv("PYTHONPATH", str(here))
    monkeypatch.chdir(here.parents[1])
    yield
    for job in jobs.list_jobs():
        jobs.cancel(job.id)


def until(condition):
    for _ in range(2400):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail(f"gave up waiting; the jobs are {jobs.list_jobs()}")


def started(folder):
    job = jobs.submit_call("wait", "Waiting", WAIT, folder=str(folder))
    until(lambda: jobs.get_job(job.id).message == "waiting")
    return jobs.get_job(job.id)


def test_training_in_the_background_stores_the_run():
    config = ImplicitConfig(corpus="sample", penalty="l2", cutoff=2)
    assert jobs.submit(config, "cv").id == jobs.job_for(config, "cv").id
    until(lambda: jobs.job_for(config, "cv") is None)
    assert store.find_run(config).has("cv")


def test_one_worker_stands_by_and_takes_the_first_job(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "most_workers", lambda: 2)
    before = set(psutil.Process().children())
    jobs.stand_by(ImplicitConfig(corpus="a corpus that is gone"))
    until(lambda: not jobs.starting_marker().exists())
    jobs.stand_by(ImplicitConfig(corpus="sample"))
    [worker] = set(psutil.Process().children()) - before
    monkeypatch.setattr(jobs, "most_workers", lambda: 1)
    assert started(tmp_path).worker[0] == worker.pid
    (tmp_path / "release").touch()
    until(lambda: not worker.is_running())


def test_asking_again_does_not_start_the_work_twice(tmp_path):
    job = started(tmp_path)
    assert started(tmp_path) == job
    (tmp_path / "release").touch()
    until(lambda: not jobs.list_jobs())
    assert (tmp_path / "starts").read_text() == "x"


def test_cancelling_stops_the_work_and_the_queue_goes_on(tmp_path):
    job = started(tmp_path)
    worker = psutil.Process(job.worker[0])
    jobs.cancel(job.id)
    following = jobs.submit_call("refuse", "Refusing", "waiting_work:refuse")
    until(lambda: jobs.get_job(following.id).state == "failed")
    assert jobs.get_job(following.id).message == "It cost $5."
    assert jobs.get_job(job.id).state == "cancelled"
    assert not worker.is_running()
    jobs.dismiss(job.id)
    assert jobs.get_job(job.id) is None


def test_a_killed_worker_shows_as_a_failure_that_can_be_retried(tmp_path):
    job = started(tmp_path)
    psutil.Process(job.worker[0]).kill()
    until(lambda: jobs.get_job(job.id).state == "failed")
    assert started(tmp_path).worker != job.worker


def test_a_job_outlives_the_process_that_asked_for_it(tmp_path):
    call = f"submit_call('key', 'label', {WAIT!r}, folder={str(tmp_path)!r})"
    ask = f"from discdash.jobs import queue as jobs; jobs.{call}"
    subprocess.run([sys.executable, "-c", ask], check=True)
    until((tmp_path / "starts").exists)
    assert [job.state for job in jobs.list_jobs()] == ["running"]


@pytest.mark.parametrize("function", ["discdash.runs.worker:act", "discdash.jobs.worker:act"])
def test_a_job_of_another_version_fails_with_a_message(function):
    job = jobs.Job("old", "Training", function, {"unknown": 1}, ".", 0)
    assert "start it again" in worker._perform(job)
