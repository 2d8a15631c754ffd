"""Dense or sparse matrices, and linear algebra that leaves Python's lock to other visitors.

Most of SciPy's LAPACK wrappers hold the lock while they run, and NumPy's release it. SciPy's are
quicker to call, so they serve small matrices.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from ..arrays import Floats, Ints
from ..progress import pulse, stoppable

Matrix = Any  # a NumPy array, a SciPy sparse array or SparseColumns
Result = TypeVar("Result")

SMALL = 400  # up to this size, SciPy's routines hold the lock for a millisecond or two
_SPARSE_FROM = 150


def assemble(values: Floats, rows: Ints, columns: Ints, shape: tuple[int, int]) -> Matrix:
    """A matrix with these entries: sparse, unless it is too small to gain by that."""
    if shape[0] >= _SPARSE_FROM:
        order = np.argsort(rows, kind="stable")  # several times quicker than SciPy's conversion
        starts = rows[order].searchsorted(np.arange(shape[0] + 1))
        return sparse.csr_array((values[order], columns[order], starts), shape)
    matrix = np.zeros(shape)
    matrix[rows, columns] = values
    return matrix


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def column_norms(matrix: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->j", matrix, matrix))


def decomposed(method: Callable[[Floats], Result], matrix: Floats) -> Result:
    """Apply a `method` that releases the lock, so that it can be stopped if it is long."""
    return stoppable(partial(method, matrix)) if min(matrix.shape) > SMALL else method(matrix)


def cholesky(gram: Floats, shift: Floats | float = 0.0) -> Floats | None:
    """The upper triangle R with RᵀR = gram + diag(shift), or None if that is not positive.

    It keeps the precision of `gram`.
    """
    shifted = gram.copy()
    shifted.ravel()[:: len(gram) + 1] += shift
    is_single = gram.dtype == np.float32  # which NumPy would turn to double
    if is_single or len(gram) <= 2 * SMALL:  # 35 ms at most in single, and 4 ms in double
        factor, failed = (lapack.spotrf if is_single else lapack.dpotrf)(
            shifted.T, overwrite_a=True
        )
        return None if failed else factor
    try:
        return np.linalg.cholesky(shifted.T).T
    except np.linalg.LinAlgError:
        return None


def damped_cholesky(gram: Floats) -> Floats:
    """The Cholesky factor after the least damping that makes `gram` positive."""
    diagonal = np.abs(gram.diagonal())
    diagonal[diagonal == 0] = 1
    for power in range(-14, 8, 2):
        pulse()
        if (factor := cholesky(gram, 10.0**power * diagonal)) is not None:
            return factor
    return np.diag(np.sqrt(diagonal))


def back_substitute(triangle: Floats, right: Floats) -> Floats:
    """Solve an upper triangular system, in pieces if there are many right-hand sides."""
    half = len(triangle) // 2
    if len(triangle) <= SMALL // 2 or right.size <= 8 * len(triangle):
        return lapack.dtrtrs(triangle, right)[0]
    pulse()
    last = back_substitute(triangle[half:, half:], right[half:])
    first = back_substitute(triangle[:half, :half], right[:half] - triangle[:half, half:] @ last)
    return np.concatenate([first, last])


def cholesky_solve(factor: Floats, right: Floats) -> Floats:
    solve = lapack.strtrs if factor.dtype == np.float32 else lapack.dtrtrs
    return solve(factor, solve(factor, right, trans=1)[0])[0]
