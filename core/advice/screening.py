"""Which columns may be inputs, and why the others are left out."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from ..messages import N_, listed, tr
from ..tables import columns
from ..tables.giveaways import giveaways
from ..tables.profiles import ColumnProfile, is_named_as_id, profiles_of
from ..tables.split import Split

_MOST_ROWS = 2000
_MOST_LABELS = 500

REASONS = {
    "gives_away": N_("The recommendation leaves out what gives the target away: {names}."),
    "id": N_("The recommendation leaves out what only numbers or names the rows: {names}."),
    "together": N_("The recommendation leaves out what says which rows stay together: {names}."),
    "split": N_("The recommendation leaves out what marks the test rows: {names}."),
    "many_labels": N_("The recommendation leaves out what has too many labels: {names}."),
    "constant": N_("The recommendation leaves out what is the same in every row: {names}."),
}


def left_out_columns(
    train: pd.DataFrame,
    target: str,
    classifies: bool,
    split: Split | None = None,
    put_back: Collection[str] = (),
) -> dict[str, str]:
    """The columns that should not be inputs, each with a key of REASONS."""
    has_target = columns.column_of(train, target).notna()
    frame = train if has_target.all() else train[has_target]
    if len(frame) > _MOST_ROWS:
        chosen = np.random.default_rng(0).choice(len(frame), _MOST_ROWS, replace=False)
        frame = frame.iloc[np.sort(chosen)]
    profiles = profiles_of(train)
    names = [name for name in profiles if name != target]
    found = {name: _reason(train, name, profiles[name]) for name in names}
    if split and split.column in found and split.kind in ("last", "column"):
        found[split.column] = "" if split.ordered else "split"  # a count that orders rows is time
    if split and split.together in found:
        found[split.together] = "together"
    usable = [name for name in names if not found[name] or name in put_back]
    if not usable:  # all that is left to learn from is a count, such as the level of a post
        counts = [n for n in names if found[n] == "id" and columns.is_number(frame[n])]
        found |= dict.fromkeys((n for n in counts if not is_named_as_id(n)), "")
    if len(usable) > 1:
        telling = giveaways(frame, target, usable, classifies)
        if len(telling) < len(usable):
            found |= dict.fromkeys(telling, "gives_away")
    return {name: reason for name, reason in found.items() if reason and name not in put_back}


def left_out_sentences(left_out: Mapping[str, str]) -> list[str]:
    """One sentence for each reason that occurs."""
    named = {reason: [n for n in left_out if left_out[n] == reason] for reason in REASONS}
    return [tr(REASONS[reason], names=listed(names)) for reason, names in named.items() if names]


def _reason(train: pd.DataFrame, name: str, profile: ColumnProfile) -> str:
    if profile.distinct + (profile.kind == "text" and profile.filled < 1) < 2:
        return "constant"
    if profile.is_id:
        return "id"
    if profile.kind == "date" or not (profile.kind == "text" or is_named_as_id(name)):
        return ""
    column = train[name]
    distinct, count = column.nunique(), column.count()
    if profile.kind == "number":  # an ID that some rows share; a code with few values is a category
        return "id" if distinct > max(count / 10, 20) and (column.dropna() % 1 == 0).all() else ""
    return "many_labels" if distinct > min(max(len(column) / 2, 3), _MOST_LABELS) else ""
