"""Where modules are graded: on this machine's cores, or on a Dask cluster."""

import os
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from wordvec.errors import WordvecError
from wordvec_autograder.grading.outcome import Outcome
from wordvec_autograder.grading.processes import Job, close_processes, grade_module

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60


@dataclass(frozen=True)
class Pool:
    """Grades modules in the background."""

    executor: Executor
    job: Job
    size: int
    """How many modules it grades at a time."""

    def submit(self, module: bytes, helpers: Mapping[str, bytes] = frozendict()) -> Future[Outcome]:
        """Start to grade a module, with the student's other files by name."""
        return self.executor.submit(grade_module, self.job, module, dict(helpers))


@contextmanager
def local_pool(job: Job, workers: int | None) -> Iterator[Pool]:
    """A pool of grader processes on this machine: by default, one for each core."""
    size = workers or os.process_cpu_count() or 1
    threads = ThreadPoolExecutor(size)
    try:
        yield Pool(threads, job, size)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        close_processes(job)


@contextmanager
def cluster_pool(job: Job, address: str) -> Iterator[Pool]:
    """A pool on a Dask cluster. Each Dask thread drives a grader process of its own."""
    try:
        from distributed import Client
    except ImportError as error:
        raise WordvecError(
            "--scheduler needs Dask. Install the grader with its extra: wordvec-autograder[dask]."
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WordvecError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from error
    job = replace(job, solutions=None)
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise WordvecError(
                f"The scheduler at {address} has no workers. Run `dask worker {address}` on "
                "each machine."
            ) from error
        tasks = client.get_executor(pure=False)
        try:
            size = sum(client.nthreads().values())
            yield Pool(tasks, job, size)
        finally:
            with suppress(Exception):  # a cluster that has gone needs no tidying
                tasks.shutdown(wait=False)
                client.run(close_processes, job, on_error="ignore")
