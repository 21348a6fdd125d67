"""Where the tasks of a search on disk run: on local threads, or on a Dask cluster."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from .._model.errors import InputError, quoted
from .budget import Budget

_WORKER_BYTES = 300 << 20  # a process that has loaded Dask and Numba
_CONNECT_SECONDS = 10


class Workers(NamedTuple):
    executor: Executor
    bytes_per_task: Callable[[], int]


@contextmanager
def workers_on(cluster: str | None, budget: Budget) -> Iterator[Workers]:
    if cluster is None:
        yield Workers(budget.pool, lambda: budget.room() // budget.threads)
        return
    try:
        import distributed
    except ImportError:
        raise InputError(
            '--cluster needs Dask: run `pip install ".[cluster]"` in a clone of fewest'
        ) from None
    with ExitStack() as stack:
        # Worker processes count against the budget too; if they do not fit, the workers are threads.
        processes = cluster == "local" and budget.room() > 1.5 * _WORKER_BYTES * budget.threads
        address = (
            stack.enter_context(_local_cluster(distributed, budget, processes))
            if cluster == "local"
            else cluster
        )
        try:
            client = stack.enter_context(
                distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {quoted(cluster)}: {error}") from None
        yield Workers(
            client.get_executor(pure=False),
            lambda: budget.room() // budget.threads - processes * _WORKER_BYTES,
        )


def _local_cluster(distributed: Any, budget: Budget, processes: bool) -> Any:
    return distributed.LocalCluster(
        n_workers=budget.threads,
        threads_per_worker=1,
        processes=processes,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )
