"""Where the tasks of a search on disk run: on local threads, or on a Dask cluster."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from typing import Any, Protocol

from .._model.errors import FailureError, FewestError, InputError, in_brief, quoted
from . import thresholds
from .budget import POLL_SECONDS, Budget
from .run import Run
from .threads import Threads

Task = Callable[..., None]
_SECONDS_BETWEEN_CHECKS = 0.5


class Workers(Protocol):
    def run(self, task: Task, calls: list[tuple[Any, ...]]) -> None:
        """Call the task with each list of arguments, and wait for all."""


@contextmanager
def workers_on(cluster: str | None, run: Run) -> Iterator[Workers]:
    if cluster is None:
        yield _Local(run.threads)
        return
    try:
        import distributed
    except ImportError:
        raise InputError(
            '--cluster needs Dask: run `pip install ".[cluster]"` in a clone of fewest'
        ) from None
    with ExitStack() as stack:
        for logger in ("distributed", "distributed.client"):
            stack.enter_context(_silenced(logger))
        address = stack.enter_context(_local_cluster(distributed, run)) if cluster == "local" else cluster
        try:
            client = distributed.Client(address, timeout=thresholds.CLUSTER_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            kind = FailureError if isinstance(error, OSError) else InputError
            raise kind(f"cannot reach a Dask scheduler at {quoted(cluster)}: {error}") from None
        stack.callback(_hang_up, client)
        yield _Cluster(client, run.budget)


class _Local:
    def __init__(self, threads: Threads) -> None:
        self._threads = threads

    def run(self, task: Task, calls: list[tuple[Any, ...]]) -> None:
        self._threads.share(lambda arguments: task(*arguments), calls)


class _Cluster:
    """Dask waits for ever for a worker, and has many errors of its own. Here each ends as a failure."""

    def __init__(self, client: Any, budget: Budget) -> None:
        self._client, self._budget = client, budget
        self._vetted: set[str] = set()
        self._last_check = self._last_worker = time.monotonic()

    def run(self, task: Task, calls: list[tuple[Any, ...]]) -> None:
        futures = []
        try:
            self._last_worker = time.monotonic()
            self._check_workers()
            futures = [self._client.submit(_on_copies, task, *each, pure=False) for each in calls]
            for future in futures:
                self._wait_for(future)
        except (FewestError, MemoryError):
            raise
        except Exception as error:
            if any(future.status == "error" for future in futures) and isinstance(error, OSError):
                raise  # a task's own trouble with the work folder
            raise self._failure(error) from None
        finally:
            with suppress(Exception):
                for future in futures:
                    future.release()

    def _wait_for(self, future: Any) -> None:
        while not future.done():
            time.sleep(POLL_SECONDS / 4)
            self._budget.check()
            if time.monotonic() > self._last_check + _SECONDS_BETWEEN_CHECKS:
                self._check_workers()
        future.result()

    def _check_workers(self) -> None:
        self._last_check = time.monotonic()
        if workers := set(
            self._client.sync(self._client.scheduler.ncores, callback_timeout=thresholds.CLUSTER_SECONDS)
        ):
            self._last_worker = self._last_check
        elif self._last_check > self._last_worker + thresholds.CLUSTER_SECONDS:
            raise FailureError(f"the Dask cluster has had no worker for {thresholds.CLUSTER_SECONDS} seconds")
        if newcomers := sorted(workers - self._vetted):
            self._vet(newcomers)

    def _vet(self, workers: list[str]) -> None:
        def version() -> str | None:  # nested, so that it travels as code to a worker without fewest
            try:
                return str(__import__("fewest").__version__)
            except ImportError:
                return None

        versions = self._client.run(version, workers=workers, on_error="ignore")
        for worker, found in versions.items():
            if found != version():
                has = "no fewest" if found is None else f"fewest {found}"
                raise FailureError(f"the Dask worker at {worker} has {has}; install {version()} there")
        self._vetted.update(versions)

    def _failure(self, error: Exception) -> FailureError:
        import distributed

        if isinstance(error, distributed.KilledWorker):
            return FailureError("Dask workers died again and again on one task; they may lack memory")
        if self._client.status != "running" or isinstance(error, OSError):
            return FailureError("the Dask scheduler stopped or does not answer")
        return FailureError(f"a Dask task failed with {in_brief(error)}")


def _on_copies(task: Task, *arguments: Any) -> None:
    """Dask hands over arrays as views of its messages, at any alignment. Kernels need them aligned."""
    task(*deepcopy(arguments))


def _local_cluster(distributed: Any, run: Run) -> Any:
    """Its workers are threads: kernels release the GIL, and a new process would run a script again."""
    return distributed.LocalCluster(
        n_workers=run.threads.count,
        threads_per_worker=1,
        processes=False,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )


def _hang_up(client: Any) -> None:
    with suppress(Exception):  # the scheduler may be gone
        client.close(timeout=2)


@contextmanager
def _silenced(name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)
