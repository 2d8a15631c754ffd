from hypothesis import settings
from threadpoolctl import threadpool_limits

import core  # noqa: F401  (loads the BLAS libraries that are limited below)

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")
threadpool_limits(1)
