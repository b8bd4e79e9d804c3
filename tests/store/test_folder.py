import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

from revsynth.store.folder import locked


def add_one(root):
    with locked(root):
        count = int((root / "count").read_text())
        time.sleep(0.005)
        (root / "count").write_text(str(count + 1))


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_the_lock_loses_no_update(tmp_path, kind):
    (tmp_path / "count").write_text("0")
    with ThreadPoolExecutor(4) if kind == "threads" else ProcessPoolExecutor(4, get_context("spawn")) as pool:
        list(pool.map(add_one, [tmp_path] * 20))
    assert (tmp_path / "count").read_text() == "20"
