import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
# Tests run in two processes, and threads that wait by spinning would starve both.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

pytest_plugins = ["tests.servers"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

DATA = Path(os.environ.get("BRUTUS_DATA", Path(__file__).resolve().parents[2] / "shared/data"))


@pytest.fixture(scope="session")
def data():
    """The folder of corpora and real sample files, which the repository does not hold."""
    if not DATA.is_dir():
        pytest.skip("needs the corpora: set BRUTUS_DATA to their folder")
    return DATA
