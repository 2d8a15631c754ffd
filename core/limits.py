"""The largest inputs accepted. A host can lower each through an environment variable."""

import os


def _limit(name: str, most: int) -> int:
    return min(most, int(os.environ.get(f"OVERFIT_LAB_{name}", most)))


MAX_MEGABYTES = _limit("MAX_MEGABYTES", 200)
MAX_COLUMNS = _limit("MAX_COLUMNS", 2_000)
MAX_WEIGHTS = _limit("MAX_WEIGHTS", 2_000)
MAX_CLASSES = _limit("MAX_CLASSES", 20)
MAX_CELLS = _limit("MAX_CELLS", 100_000_000)  # rows × weights of one model
