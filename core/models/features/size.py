"""How many weights a model has, how long it takes, and whether that is within the limits."""

from ... import limits
from ...messages import InputError, sentences, tr
from ..shape import Shape
from ..spec import MAX_DEGREE
from .encoding import Encoding
from .monomials import count_monomials
from .rows import Rows


class Size:
    def __init__(self, rows: Rows) -> None:
        self.schema, self.rows = rows.schema, len(rows)
        spec = rows.schema.spec
        levels = [len(codes) for codes in Encoding(rows).levels]
        self.groups = 1 if spec.group is None else levels.pop()
        self.indicators = sum(levels) - len(levels)
        self.numeric = len(rows.schema.numeric)
        self.grouped = self.numeric if spec.group_inputs is None else len(spec.group_inputs)

    def shape(self, degree: int, cross_terms: bool | None = None) -> Shape:
        schema = self.schema
        cross = schema.spec.cross_terms if cross_terms is None else cross_terms
        plain = count_monomials(self.numeric, degree, cross) + len(schema.waves)
        grouped = count_monomials(self.grouped, degree, cross) * (self.groups > 1)
        width, kinds = (
            plain + self.indicators + (self.groups - 1) * grouped,
            len(schema.categorical),
        )
        return Shape(self.rows, width, plain + kinds, grouped + kinds, schema.outputs, degree)

    def weights(self, degree: int, cross_terms: bool | None = None) -> int:
        """The weights over all outputs, without the first intercept of each."""
        return (self.shape(degree, cross_terms).width - 1) * self.schema.outputs

    def seconds(
        self,
        degree: int,
        cross_terms: bool | None = None,
        *,
        lams: int = 1,
        folds: int = 0,
        iterative: bool | None = None,
    ) -> float:
        """About how long a path of `lams` values of λ takes, on all rows and on each fold.

        It depends on the shape alone, so a search that it limits gives one answer on any machine.
        """
        iterative = self.schema.spec.iterative if iterative is None else iterative
        return self.shape(degree, cross_terms).seconds(iterative, lams, folds)

    def allows(self, degree: int, cross_terms: bool | None = None) -> bool:
        weights = self.weights(degree, cross_terms)
        return weights <= limits.MAX_WEIGHTS and weights * self.rows <= limits.MAX_CELLS

    def top_degree(self, cross_terms: bool | None = None) -> int:
        """The highest degree within the limits, and 1 where there is nothing to raise."""
        degrees = range(1, MAX_DEGREE + 1) if self.numeric else ()
        return max((degree for degree in degrees if self.allows(degree, cross_terms)), default=1)

    def check(self, degree: int) -> None:
        """Refuse a model beyond the limits, naming each remedy that would work."""
        if self.allows(degree):
            return
        weights, most = self.weights(degree), limits.MAX_WEIGHTS
        if weights < 1e9:
            said = [
                tr("At degree {degree} this model has {n:,} weights.", degree=degree, n=weights)
            ]
        else:
            said = [tr("At degree {degree} this model has over a billion weights.", degree=degree)]
        if weights > most:
            said.append(tr("The limit is {most:,}.", most=most))
        else:
            allowed = limits.MAX_CELLS // self.rows
            said.append(
                tr("With {rows:,} rows, the limit is {most:,}.", rows=self.rows, most=allowed)
            )
        if degree > 1 and self.allows(1):
            said.append(
                tr(
                    "To go on, lower the degree to {top}, or use fewer inputs.",
                    top=self.top_degree(),
                )
            )
        elif self.indicators > 50:
            said.append(tr("To go on, use fewer inputs with many labels."))
        else:
            said.append(tr("To go on, use fewer inputs."))
        if self.allows(degree, cross_terms=False):
            said.append(tr("You can also turn cross terms off."))
        if self.groups > 1:
            said.append(tr("You can also do without a curve per category."))
        if weights <= most:
            said.append(tr("You can also use fewer rows."))
        raise InputError(sentences(*said))


def check_time(seconds: float) -> None:
    """Refuse a cross-validation that is estimated to take longer than the limit."""
    if seconds > limits.MAX_SECONDS:
        raise InputError(
            tr(
                "This cross-validation would take about {seconds:,.0f} seconds, and the limit is "
                "{most:,}. Use fewer folds, fewer values of λ, a lower degree or fewer inputs.",
                seconds=float(f"{seconds:.2g}"),
                most=limits.MAX_SECONDS,
            )
        )
