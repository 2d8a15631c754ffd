"""Fits and sweeps on tables of many shapes, against scikit-learn's fastest solver for each.

The peer may use any of its solvers, at the loosest tolerance that brings its cost within NEAR of
ours, which is about five digits of the weights. liblinear also penalizes the intercept, so it has
only to come that near its own optimum. Both sides pay for scaling and encoding.
"""

import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import comb
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import linear_model as peers
from sklearn.metrics import log_loss
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import core
from core.arrays import Floats
from core.progress import watched

from .library import terms
from .timing import Comparison, Measure, compare, seconds

NEAR = 1e-10
TOLERANCES = 10.0 ** -np.arange(2, 11)


@dataclass(frozen=True)
class Shape:
    rows: int
    inputs: int
    degree: int = 1
    levels: int = 0  # of one category
    classes: int = 0  # none for regression

    def __str__(self) -> str:
        text = f"{self.rows:,} × {self.inputs:,}" + f", degree {self.degree}" * (self.degree > 1)
        text += f", {self.levels:,} levels" * bool(self.levels)
        return text + f", {self.classes} classes" * bool(self.classes)


class Job:
    """One simulated table and penalty. Inputs share a factor, and ten of them carry signal."""

    def __init__(self, shape: Shape, penalty: str, lam: float = 1.0) -> None:
        random, rows, outputs = np.random.default_rng(0), shape.rows, max(shape.classes, 1)
        x = random.normal(size=(rows, shape.inputs)) + 0.3 * random.normal(size=(rows, 1))
        scores = x[:, :10] @ random.normal(0, 0.5, (min(shape.inputs, 10), outputs))
        frame = pd.DataFrame(x).add_prefix("x")
        if shape.levels:
            codes = random.permutation(rows) % shape.levels
            scores += random.normal(0, 0.5, (shape.levels, outputs))[codes]
            frame["kind"] = [f"k{code:04}" for code in codes]
        self.y = scores[:, 0] + random.normal(size=rows)
        if shape.classes:
            self.y = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
        task = "classification" if shape.classes else "regression"
        self.spec = core.Spec("y", list(frame), task, shape.degree, penalty=penalty, lam=lam)
        self.shape, self.x, self.frame = (
            shape,
            x,
            pd.concat([frame, pd.Series(self.y, name="y")], axis=1),
        )

    def peer_terms(self, degree: int = 0) -> Any:
        scaled = _scaler(degree or self.shape.degree).fit_transform(self.x)
        if not self.shape.levels:
            return scaled
        indicators = OneHotEncoder(drop="first").fit_transform(self.frame[["kind"]])
        return sparse.hstack([scaled, indicators], format="csr")

    def solvers(self) -> dict[str, Callable[..., Any]]:
        """scikit-learn's estimators for this cost, each still lacking a tolerance."""
        lam, lasso = self.spec.lam, self.spec.penalty == "l1"
        if self.shape.classes:
            names = ["lbfgs", "newton-cg", "newton-cholesky", "liblinear"]
            logistic = partial(
                peers.LogisticRegression, C=1 / lam, l1_ratio=float(lasso), max_iter=1000
            )
            return {
                name: partial(logistic, solver=name)
                for name in (["liblinear", "saga"] if lasso else names)
                if name != "liblinear" or self.shape.classes == 2
                if name != "saga" or self.shape.classes > 2
            }
        if lasso:
            descent = partial(peers.Lasso, lam / self.shape.rows, max_iter=10_000)
            return {"Lasso": descent, "Lasso on the Gram matrix": partial(descent, precompute=True)}
        names = ["sparse_cg", "lsqr"] + ["cholesky"] * (not self.shape.levels)
        return {name: partial(peers.Ridge, lam, solver=name) for name in names}

    def cost(self, predictions: Floats, weights: Floats) -> float:
        penalty = np.abs(weights).sum() if self.spec.penalty == "l1" else (weights**2).sum() / 2
        if self.shape.classes:
            return log_loss(self.y, predictions, normalize=False) + self.spec.lam * penalty
        return ((predictions - self.y) ** 2).sum() / 2 + self.spec.lam * penalty

    def fastest_peer(self) -> tuple[str, Any]:
        """The name of the quickest solver that comes near our cost, and its estimator."""
        method = "predict_proba" if self.shape.classes else "predict"
        model, x = core.fit(self.frame, self.spec), self.peer_terms()
        least = self.cost(getattr(model, method)(self.frame), model.scaled_coefficients.to_numpy())
        found: list[tuple[bool, float, str, Any]] = []

        def reached(peer: Any, name: str) -> float:
            weights = np.append(peer.coef_, peer.intercept_ if name == "liblinear" else 0)
            return self.cost(getattr(peer, method)(x), weights)

        for name, make in self.solvers().items():
            for tolerance in TOLERANCES:
                peer = make(tol=tolerance)
                taken = seconds(partial(peer.fit, x, self.y))
                cost, goal = reached(peer, name), least
                assert cost / least - 1 > -1e-11, f"{name} found a lower cost than ours"
                if name == "liblinear":
                    goal = reached(make(tol=tolerance / 100).fit(x, self.y), name)
                gap = cost / goal - 1
                if gap < NEAR or taken > min([3, *(t for far, t, *_ in found if not far)]):
                    break
            found.append((gap >= NEAR, taken, name + " (unconverged)" * int(gap >= NEAR), peer))
        return min(found)[2:]

    def fit(self, name: str, peer: Any) -> Comparison:
        job = f"Fit, {self.spec.penalty.upper()}, λ = {self.spec.lam:g}, {self.shape}"
        ours = partial(core.fit, self.frame, self.spec)
        return _compare(job, ours, lambda: peer.fit(self.peer_terms(), self.y), name)

    def sweep(self, name: str, peer: Any) -> list[Comparison]:
        """The peer keeps the solver and tolerance that won the fit, and scales only once.

        Where that beats us and there is no category, a second peer scales each fold anew, as we do.
        """
        rows, lasso, labels = self.shape.rows, self.spec.penalty == "l1", np.arange(len(self.y)) % 5
        folds = [(np.flatnonzero(labels != k), np.flatnonzero(labels == k)) for k in range(5)]
        lams = (
            np.geomspace(1, 100, 10)
            if lasso
            else np.geomspace(1e-2, 1e4, 10 if self.shape.classes else 25)
        )
        kept = {key: getattr(peer, key) for key in ("tol", "max_iter")}
        if self.shape.classes:
            search = peers.LogisticRegressionCV(
                Cs=1 / lams[::-1], cv=folds, l1_ratios=(float(lasso),), scoring="neg_log_loss",
                solver=peer.solver, use_legacy_attributes=False, **kept,
            )  # fmt: skip
        elif lasso:
            name, search = "LassoCV", peers.LassoCV(alphas=lams / (0.8 * rows), cv=folds, **kept)
        else:
            name, search = "RidgeCV (leave-one-out)", peers.RidgeCV(lams)
        ours = partial(core.sweep, self.frame, self.spec, [self.shape.degree], lams, labels)
        job = f"Sweep, {self.spec.penalty.upper()}, {self.shape}"
        found = [_compare(job, ours, lambda: search.fit(self.peer_terms(), self.y), name)]
        if self.shape.classes or self.shape.levels or found[0].ours < found[0].peer:
            return found
        per_fold = partial(self._per_fold, lams, folds, kept)
        return [
            *found,
            _compare(job, ours, per_fold, f"{'lasso_path' if lasso else 'Ridge'} per fold"),
        ]

    def _per_fold(self, lams: Floats, folds: list[Any], options: dict[str, Any]) -> None:
        for train, held in [*folds, (slice(None), slice(None))]:
            scaler, y = _scaler(self.shape.degree), self.y[train] - self.y[train].mean()
            x = scaler.fit_transform(self.x[train])
            if self.spec.penalty == "l1":
                weights = peers.lasso_path(x, y, alphas=lams / len(y), **options)[1]
            else:
                weights = peers.Ridge(lams).fit(x, y[:, None].repeat(len(lams), axis=1)).coef_.T
            scaler.transform(self.x[held]) @ weights

    def recommend(self) -> list[Comparison]:
        """Against two peers, on their defaults. Neither screens or ranks a column.

        One tunes λ for the candidates that we tried. The other does less: all inputs, at up to
        three degrees.
        """
        shape, most = self.shape, 250 if self.shape.classes else 700
        degrees = [
            d
            for d in (1, 2, 3)
            if d == 1 or comb(shape.inputs + d, d) * max(shape.classes - 1, 1) <= most
        ]
        search = peers.RidgeCV(np.geomspace(1e-3, 1e4, 25))
        if shape.classes:
            search = peers.LogisticRegressionCV(
                l1_ratios=(0,), scoring="neg_log_loss", use_legacy_attributes=False
            )
        ours = partial(core.recommend, self.frame, "y", self.spec.task)
        found, job, name = ours(), f"Recommend, {shape}", type(search).__name__

        def per_candidate() -> None:
            for spec in found.tried:
                x, degree = found.sample.frame[list(spec.inputs)].to_numpy(), spec.degree
                if degree > 1 and not spec.cross_terms:
                    x, degree = np.hstack([x**power for power in range(1, degree + 1)]), 1
                search.fit(_scaler(degree).fit_transform(x), found.sample.frame["y"])

        def per_degree() -> None:
            for degree in degrees:
                search.fit(self.peer_terms(degree), self.y)

        return [
            _compare(job, ours, per_candidate, f"{name} per candidate"),
            _compare(job, ours, per_degree, f"{name} per degree"),
        ]


def _scaler(degree: int) -> Any:
    return terms(degree) if degree > 1 else StandardScaler()


def _compare(job: str, ours: Any, peer: Any, name: str) -> Comparison:
    once = compare(job, ours, peer, peer_name=name, goal=2, repeats=1)
    repeats = min(15, int(0.8 / (once.ours + once.peer)))
    return compare(job, ours, peer, peer_name=name, goal=2, repeats=repeats) if repeats else once


def heavy(shape: Shape, penalty: str, lam: float, folds: int = 0) -> Iterator[Measure]:
    """One fit or, given `folds`, its cross-validation. A click stops it at its next report."""
    job, reports = Job(shape, penalty, lam), list[float]()
    work = partial(core.sweep, folds=folds) if folds else core.fit
    label = f"{f'{folds} folds' if folds else 'Fit'}, {penalty.upper()}, λ = {lam:g}, {shape}"
    tracemalloc.start()
    start = time.perf_counter()
    with watched(lambda _: reports.append(time.perf_counter())):
        work(job.frame, job.spec)
    gaps, peak = np.diff([start, *reports, time.perf_counter()]), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Measure(f"{label}: time", gaps.sum(), "s")
    yield Measure(f"{label}: memory in arrays", peak / 1e6, "MB")
    yield Measure(f"{label}: longest wait to stop", gaps.max() * 1e3, "ms", 1000)


SHAPES = [
    Shape(60, 200),
    Shape(200, 500),
    Shape(300, 1900),
    Shape(500, 500),
    Shape(2000, 500),
    Shape(300, 10, degree=2),
    Shape(1000, 20, degree=2),
    Shape(50_000, 50),
    Shape(20_000, 300),
    Shape(1500, 40, levels=600),
    Shape(5000, 3, levels=1000),
]


def run() -> Iterator[Comparison | Measure]:
    warnings.simplefilter("ignore")  # the peers' convergence warnings
    for lam in (1, 100):
        job = Job(Shape(2000, 60, degree=2), "l1", lam)
        yield job.fit(*job.fastest_peer())
    shapes = [replace(shape, classes=classes) for shape in SHAPES for classes in (0, 2)]
    for shape in [*shapes, Shape(1000, 30, classes=5), Shape(3000, 95, classes=20)]:
        for penalty in ("l2", "l1"):
            job = Job(shape, penalty)
            name, peer = job.fastest_peer()
            yield job.fit(name, peer)
            if shape.classes < 20 or penalty == "l2":  # or the peer takes many minutes
                yield from job.sweep(name, peer)
        yield from job.recommend()
    for times in (1, 10):
        yield from heavy(Shape(2000 * times, 60, degree=2), "l1", 1)
        yield from heavy(Shape(5000 * times, 3, levels=1000, classes=2), "l2", 0)
        yield from heavy(Shape(3000 * times, 95, classes=20), "l2", 0)
        yield from heavy(Shape(300 * times, 1900), "l2", 1, folds=20)
