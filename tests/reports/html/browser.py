"""Chromium, as the tests and the screenshot use it."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support import PROJECT

_SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), str(PROJECT / ".tools" / "bin")])
_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, (shutil.which(name, path=_SEARCH_PATH) for name in _NAMES)), None)


@contextmanager
def chromium():
    """A browser that can resolve no host name."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        yield browser
        browser.close()
