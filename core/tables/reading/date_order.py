"""Whether 03/04/2020 is in April or in March: the column decides, then the file."""

import numpy as np

from ...messages import InputError, quoted
from .dates import Dates
from .findings import Finding, Findings

_ORDERS = {True: "day first", False: "month first"}


def choose_orders(
    columns: dict[str, Dates], chosen: bool | None, is_continental: bool, findings: Findings
) -> dict[str, bool]:
    """Whether the day comes first, for each column that has such an order."""
    ordered = {name: dates for name, dates in columns.items() if dates.has_order}
    own = {name: dates.proven_day_first for name, dates in ordered.items()}
    proven = {order for order in own.values() if order is not None}
    if chosen is not None and ordered and set(own.values()) == {not chosen}:
        raise InputError(
            f"The dates in {quoted(next(iter(ordered)))} cannot be read {_ORDERS[chosen]}. "
            f"Choose {_ORDERS[not chosen]}."
        )
    orders = {}
    for name, dates in ordered.items():
        order = own[name]
        if order is None and chosen is not None:
            order = chosen
        elif order is None:
            order = next(iter(proven)) if len(proven) == 1 else _likelier(dates, is_continental)
            if not np.array_equal(dates.day_first, dates.month_first, equal_nan=True):
                what = f"Dates that could be read either way were read {_ORDERS[order]}"
                remedy = f"If that is wrong, choose {_ORDERS[not order]}."
                findings.add(Finding(what, len(proven) != 1, remedy), name)
        elif chosen is not None and order != chosen:
            findings.add(
                Finding(f"These dates can only be {_ORDERS[order]}, and were read so"), name
            )
        elif (np.isnat(dates.values(order)) & ~np.isnat(dates.values(not order))).any():
            what = f"Dates are written in both orders, and were read {_ORDERS[order]}"
            findings.add(Finding(what, True, "Write them all in one order."), name)
        orders[name] = order
    return orders


def _likelier(dates: Dates, is_continental: bool) -> bool:
    """The first of each month is likelier than the first days of each January."""
    for day_first in (True, False):
        days = dates.values(day_first)
        days = np.unique(days[~np.isnat(days)].astype("M8[D]"))
        if len(days) > 3 and (days == days.astype("M8[M]")).all():
            return day_first
    return dates.has_dots or is_continental
