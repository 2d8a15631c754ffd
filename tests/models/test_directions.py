import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import block_diag

from core.models.losses import Logistic, Softmax, Squared
from core.models.matrices import assemble
from core.models.solvers.directions import Directions


@pytest.mark.parametrize("form", ["diagonal", "sparse", "dense"])
@pytest.mark.parametrize("outputs", [1, 3])
@pytest.mark.parametrize("free", [1, 2])
@pytest.mark.parametrize("places", [None, [0, 1, 4, 6]])
def test_every_form_acts_as_the_whole_matrix(form, outputs, free, places):
    rng = np.random.default_rng(0)
    change = np.diag(np.append(np.ones(free), rng.normal(size=7 - free)))
    change[2, 6] = form != "diagonal"
    offsets = rng.normal(size=(free, 7)) * (np.arange(7) >= free)
    forms = {"diagonal": change.diagonal(), "sparse": sparse.csr_array(change), "dense": change}
    directions, whole = Directions(forms[form], offsets), change + np.eye(7, free) @ offsets
    if places:
        directions, whole = directions.at(np.array(places)), whole[:, places]
        assert not np.delete(whole, directions.rows, axis=0).any() or form == "dense"
        whole = whole[directions.rows]
    amounts, values = rng.normal(size=(whole.shape[1], outputs)), rng.normal(size=(len(whole), 9))
    np.testing.assert_allclose(directions.weights(amounts), whole @ amounts)
    np.testing.assert_allclose(directions.of(values), whole.T @ values)
    hessian, each = (
        np.cov(rng.normal(size=(outputs * len(whole), 50))),
        block_diag(*[whole] * outputs),
    )
    np.testing.assert_allclose(directions.hessian(hessian), each.T @ hessian @ each, atol=1e-12)


def test_a_sparse_matrix_is_assembled_from_entries_in_any_order():
    rng = np.random.default_rng(0)
    rows, columns = np.divmod(rng.permutation(200 * 30)[:150], 30)
    expected = sparse.coo_array((values := rng.normal(size=150), (rows, columns)), (200, 30))
    assert (assemble(values, rows, columns, (200, 30)) != expected).nnz == 0


@pytest.mark.parametrize(("loss", "outputs"), [(Squared(), 1), (Logistic(), 1), (Softmax(), 4)])
def test_the_bend_is_the_second_difference_of_the_loss(loss, outputs):
    rng = np.random.default_rng(0)
    scores, change = rng.normal(size=(2, outputs, 40))
    target = rng.integers(max(outputs, 2), size=40).astype(float)
    below, at, above = (loss.value(scores + t * change, target).sum() for t in (-1e-3, 0, 1e-3))
    bend = loss.bend(loss.slope(scores, target), change)
    assert bend == pytest.approx((below - 2 * at + above) / 1e-6, rel=1e-5)
