"""The scaled terms that the penalty and descent see, as a change of basis from the design.

    u = (x − center) / spread        term = (Π uᵏ − shift) / scale

Means and deviations come from the rows' summary; `max` and `mean` also need the extremes.
"""

import math

import numpy as np

from ...arrays import Floats
from ...lazy import lazy
from ...progress import pulse
from ..matrices import Matrix, assemble
from ..solvers.summary import Summary
from .basis import Basis
from .design import SHARED

_FEW = 60  # columns, up to which a dense change of basis is the quickest
_NOISE = 1e-12  # a term that varies less than this, against its own parts, is constant


class Scaler:
    def __init__(self, summary: Summary, method: str, prescale: bool) -> None:
        self.design = design = summary.design
        self.method, self._summary, self._rows = method, summary, summary.rows
        _columns = summary.keep_columns()
        centered, (lower, upper) = method in ("mean", "zscore"), design.monomials.pairs
        linear = self._place_inputs(centered and prescale)
        expansion = design.monomials.expand(design.basis.from_powers(self.centers, self.spreads))
        pulse()
        offsets = expansion[constants := lower == 0]
        if design.degree == 1:  # each term is its input, stretched
            means, deviations, sizes = linear * expansion[lower == upper]
        else:
            means, deviations, sizes = self._moments(expansion, design.degree)
        self._deviations = deviations
        self.constant = deviations <= _NOISE * sizes
        self.scales = np.where(self.constant, 1.0, self._scales(deviations))
        self.shifts = np.where(centered | self.constant, offsets + means, 0.0)
        # Adding the offset and taking it away again would cost digits.
        expansion[constants] = -means if centered else offsets
        expansion[self.constant[upper]] = 0
        expansion[0], self.shifts[0] = 1, 0
        with np.errstate(over="ignore"):
            self._entries = expansion / self.scales[upper]

    @lazy
    def change(self) -> Matrix:
        """It turns scaled weights into basis weights."""
        return self.design.spread_out(self._entries)

    def largest(self, width: int) -> float:
        """The size of the greatest entry of `change` among the first `width` columns."""
        last = self.design.layout.monomial[width - 1]
        end = self.design.monomials.pairs[1].searchsorted(last, side="right")
        return float(np.abs(self._entries[:end]).max())

    def uncentered(self, width: int) -> Matrix:
        """The first `width` columns of `change`, with no term moving an intercept.

        At degree 1 that is diagonal, and a large one is given as a vector.
        """
        design, (lower, upper) = self.design, self.design.monomials.pairs
        if _FEW < width <= design.width_at(1):
            return self._entries[lower == upper][design.layout.monomial[:width]]
        return self._uncentered if width == design.width else self._uncentered[:width, :width]

    @lazy
    def _uncentered(self) -> Matrix:
        lower, upper = self.design.monomials.pairs
        return self.design.spread_out(np.where((lower == 0) & (upper > 0), 0, self._entries))

    def in_basis(self, scaled: Floats) -> Floats:
        """The leading penalized weights in the basis, from their scaled ones: terms × any axes."""
        free, count = self.design.layout.free, math.prod(scaled.shape[1:])
        change = self.uncentered(free + len(scaled))
        amounts = np.vstack([np.zeros((free, count)), scaled.reshape(len(scaled), count)])
        weights = change[:, None] * amounts if change.ndim == 1 else change @ amounts
        return weights[free:].reshape(scaled.shape)

    @lazy
    def from_basis(self) -> Matrix:
        """The inverse of `change`, for the penalized weights only."""
        design, free, terms = self.design, self.design.layout.free, self.design.monomials
        change = terms.expand(design.basis.to_powers(self.centers, self.spreads))
        return design.spread_out(change * self.scales[terms.pairs[0]])[free:, free:]

    def terms_up_to(self, width: int) -> Floats:
        """The reduced rows of the penalized terms, with the intercepts projected out."""
        free, summary = self.design.layout.free, self._summary
        with np.errstate(over="ignore", invalid="ignore"):
            reduced = summary.factor[free : min(width, summary.height), free:width]
            return reduced @ self._uncentered[free:width, free:width]

    @lazy
    def variances(self) -> Floats:
        """Roughly how much each scaled column varies; for an intercept, its share of the rows."""
        layout, summary, count = self.design.layout, self._summary, len(self._rows)
        with np.errstate(over="ignore"):
            variances = (self._deviations * ~self.constant / self.scales)[layout.monomial] ** 2
        variances[: layout.free] = 1
        if layout.free > 1:
            grouped = layout.level != SHARED
            variances[grouped] *= np.resize(summary.counts / count, grouped.sum())
        if (own := layout.unscaled_columns).stop > own.start:
            variances[own] = (summary.norms[own] ** 2 / count - summary.mean[own] ** 2).clip(0)
        return variances

    def to_users_units(self, weights: Floats) -> Floats:
        """Scaled weights as coefficients of the raw terms. Exact zeros survive where they can."""
        design = self.design
        powers = Basis.of_powers(self.centers, self.spreads, design.degree)
        change = design.monomials.expand(powers.to_powers(0 * self.centers, self.spreads**0))
        lower, upper = design.monomials.pairs
        change[lower == 0] -= self.shifts
        own = slice(len(weights))
        return design.spread_out(change / self.scales[upper])[own, own] @ weights

    def ranges(self) -> Floats:
        """Each monomial's least and greatest training value, before and then after scaling."""
        with np.errstate(over="ignore", invalid="ignore"):
            before = self._extremes(0 * self.centers, self.spreads**0)
            after = (
                np.array(self._extremes(self.centers, self.spreads)) - self.shifts
            ) / self.scales
        return np.vstack([before, after])

    def _extremes(self, centers: Floats, spreads: Floats) -> tuple[Floats, Floats]:
        """The least and greatest value of each product of powers of (x − center) / spread."""
        design = self.design
        low = np.full(len(design.monomials.factors), np.inf)
        high, powers = -low, Basis.of_powers(centers, spreads, design.degree)
        for block in self._rows.blocks(len(low)):
            values = design.monomials.evaluate(powers.values(design.encoding.filled(block)))
            low, high = np.minimum(low, values.min(axis=1)), np.maximum(high, values.max(axis=1))
        return low, high

    def _place_inputs(self, center: bool) -> Floats:
        """Fix the centers and spreads. Returns the `_moments` of the basis at degree 1.

        The spread cancels when terms are scaled; it only keeps powers from overflowing.
        """
        basis, (lower, upper) = self.design.basis, self.design.monomials.pairs
        linear = self._moments(1.0 * (lower == upper), 1)
        means = basis.nodes[:, 0] + basis.steps[:, 0] * linear[0, 1:]
        deviations = basis.steps[:, 0] * linear[1, 1:]
        self.centers = means if center else np.zeros(len(means))
        spreads = deviations if center else np.hypot(means, deviations)
        self.spreads = np.where(spreads > 0, spreads, 1.0)
        return linear

    def _moments(self, expansion: Floats, degree: int) -> Floats:
        """Each monomial's mean, deviation and size of its parts, all without its constant part."""
        design, summary, root = self.design, self._summary, math.sqrt(len(self._rows))
        rows, monomials, pairs = design.parts(degree)
        width, values = design.width_at(degree), expansion[pairs]
        shape = width, design.layout.monomial[width - 1] + 1
        if degree == 1 and not summary.reduced:
            # Each input is measured from its own median, so this difference loses no digits.
            means = np.bincount(monomials, summary.mean[rows], shape[1])
            squares = np.bincount(monomials, (summary.norms[rows] / root) ** 2, shape[1])
            deviations = np.sqrt((squares - means**2).clip(0))
        elif degree == 2 and (found := self._quadratic_deviations()) is not None:
            means, deviations = np.bincount(monomials, summary.mean[rows] * values, shape[1]), found
        else:
            means, deviations = summary.moments(assemble(values, rows, monomials, shape))
        sizes = np.bincount(monomials, summary.norms[rows] * np.abs(values), shape[1])
        return np.array([means, deviations, sizes / root])

    def _quadratic_deviations(self) -> Floats | None:
        """At degree 2, from two small Gram matrices; None if that is slower or loses digits."""
        design, terms = self.design, self.design.monomials
        if self._summary.reduced or terms.inputs.shape[1] < 2 or len(design.vanishing):
            return None
        powers, size = Basis.of_powers(self.centers, self.spreads, 1), len(self.centers) + 1
        means, squares = np.zeros((2, size, size))
        for block in self._rows.blocks(size):
            values = powers.values(design.encoding.filled(block))
            means += values @ values.T
            values *= values
            squares += values @ values.T
        first, second = np.where(terms.powers > 0, terms.inputs + 1, 0).T
        pairs = first, np.where(terms.powers[:, 0] == 2, first, second)
        means, squares = means[pairs] / len(self._rows), squares[pairs] / len(self._rows)
        variances = squares - means**2
        return np.sqrt(variances) if (variances > 0.01 * squares)[1:].all() else None

    def _scales(self, deviations: Floats) -> Floats:
        if self.method == "zscore":
            return deviations
        if self.method == "none":
            terms = self.design.monomials
            with np.errstate(over="ignore", invalid="ignore"):
                scales = (np.append(self.spreads, 1)[terms.inputs] ** -terms.powers).prod(axis=1)
            return np.nan_to_num(scales, nan=1).clip(1e-250, 1e250)
        low, high = self._extremes(self.centers, self.spreads)
        if self.method == "max":
            return np.maximum(-low, high)
        return np.where(high - low > 0, high - low, deviations)
