"""Where runs happen: on this computer's cores, or on a Dask cluster."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pickle import PicklingError

from joblib import Parallel, parallel_config
from joblib.externals.loky import get_reusable_executor
from joblib.externals.loky.process_executor import TerminatedWorkerError

from polar.errors import PolarError, SettingsError

_CONNECTION_SECONDS = 10


@contextmanager
def workers(jobs: int | None, scheduler: str | None) -> Iterator[Parallel]:
    """A pool that hands back each result as soon as it is ready."""
    if jobs is not None and (type(jobs) is not int or jobs < 1):
        raise SettingsError(f"jobs should be a whole number from 1 (got {jobs!r})")
    try:
        with _cluster(scheduler) if scheduler else parallel_config("loky", inner_max_num_threads=1):
            yield Parallel(jobs or -1, return_as="generator_unordered", batch_size=1)
    except TerminatedWorkerError:
        raise PolarError(
            "a worker process died; finished runs are kept, so run this again to resume"
        ) from None
    except PicklingError as error:
        raise SettingsError(
            "the utility uses something that cannot be sent to another process; "
            "make that inside the function, or give --jobs 1"
        ) from error


def import_from(folder: Path) -> None:
    """Lets this process and its workers import the folder's modules."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
        get_reusable_executor().shutdown()  # idle workers keep the path that they started with


@contextmanager
def _cluster(scheduler: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise SettingsError("a scheduler needs Dask: pip install distributed") from None
    try:
        client = Client(scheduler, timeout=_CONNECTION_SECONDS)
    except (OSError, ValueError) as error:
        raise SettingsError(f"cannot reach the Dask scheduler {scheduler!r}: {error}") from None
    with client, parallel_config("dask", client=client):
        yield
