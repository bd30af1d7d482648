"""Where runs happen: on this computer's cores, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import Parallel, parallel_config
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
