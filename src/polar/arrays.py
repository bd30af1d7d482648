"""Array types, and the thread limit that all the maths runs under."""

import threading
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


def distinct(rows: Floats) -> Floats:
    """The rows without repeats, in order of first appearance."""
    return rows[np.sort(np.unique(_as_bytes(rows), return_index=True)[1])]


def among(rows: Floats, others: Floats) -> Mask:
    """Which of the rows are also rows of `others`."""
    known = set(_as_bytes(others).tolist())
    return np.fromiter((row in known for row in _as_bytes(rows).tolist()), bool, len(rows))


def _as_bytes(rows: Floats) -> NDArray[np.void]:
    unsigned_zeros = np.ascontiguousarray(rows + 0.0)
    return unsigned_zeros.view(np.dtype((np.void, 8 * rows.shape[1]))).ravel()


@cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401  (SciPy's BLAS has to be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _share_control() -> None:
    """Once a thread has set a limit, threadpoolctl ignores other threads until that one ends a `with`."""
    with _thread_pools().select(user_api=[]).limit():
        pass


class _ThreadLimit:
    """OpenBLAS has one limit for the whole process, so only the last holder to leave may lift it."""

    def __init__(self) -> None:
        self._lock, self._holders = threading.Lock(), list[int]()

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                self._first = _thread_pools().limit(limits=1)
                _share_control()
            elif threading.get_ident() not in self._holders:  # MKL has a limit for each thread
                _thread_pools().limit(limits=1)
                _share_control()
            self._holders.append(threading.get_ident())

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders.remove(threading.get_ident())
            if not self._holders:
                self._first.restore_original_limits()
                _share_control()


_LIMIT = _ThreadLimit()


def one_thread() -> AbstractContextManager[None]:
    """BLAS threads slow small matrices many times over, most of all when a core is busy."""
    return _LIMIT
