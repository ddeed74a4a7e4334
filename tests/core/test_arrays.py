import numpy as np
from numba.core.caching import CacheImpl

from brutus.core.arrays import kernel


def test_a_kernel_runs_where_no_folder_can_hold_its_cache(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])

    @kernel
    def first(values):
        return values[0]

    assert first(np.array([7])) == 7
