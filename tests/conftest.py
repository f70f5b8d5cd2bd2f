"""Set before Numba or torch is imported: kernels check their bounds, and workers do not fight over cores."""

import os

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", deadline=None, derandomize=True, max_examples=20, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
