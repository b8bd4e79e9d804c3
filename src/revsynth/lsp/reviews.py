"""Run `revsynth check` for the editor. It stores its findings, and the folder is loaded again."""

import asyncio
import sys
import threading
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from revsynth.errors import PASSED, RevsynthError
from revsynth.lsp.session import Session
from revsynth.reports.wording import count
from revsynth.service.editor.folder import Folder
from revsynth.system import process


class Reviews:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._running: dict[tuple[Path, Sequence[str]], threading.Event] = {}
        self._save_troubles: dict[Path, str] = {}

    @property
    def _is_trusted(self) -> bool:
        return self._session.options.get("trusted") is not False

    def review_file(self, folder: Folder, path: Path) -> None:
        self._session.start(self._on_request(folder, ("--", str(path)), path.name))

    def review_staged(self, folder: Folder) -> None:
        self._session.start(self._on_request(folder, ("--staged",), f"staged changes in {folder.root.name}"))

    def lint_saved(self, folder: Folder, path: Path) -> None:
        if folder.settings.lint_on_save and self._is_trusted:
            self._session.start(self._on_save(folder, path))

    def cancel(self) -> None:
        for cancel in self._running.values():
            cancel.set()

    async def _on_request(self, folder: Folder, arguments: Sequence[str], subject: str) -> None:
        if not self._is_trusted:
            raise RevsynthError("reviewers can run a folder's code, so they only run in a trusted one")
        done = await self._check(folder, arguments, f"Reviewing {subject}")
        if done.stopped:
            return
        if done.code != PASSED:
            raise RevsynthError(f"reviewing {subject}: {_trouble(done)}")
        report = msgspec.json.decode(done.stdout)
        outcome = f"{count(len(report['findings']), 'finding')} in {subject}"
        self._session.tell(outcome if report["runs"] else done.error_summary)

    async def _on_save(self, folder: Folder, path: Path) -> None:
        """Quiet, but for trouble that has not been told yet."""
        done = await self._check(folder, ("--no-ai", "--", str(path)), f"Linting {path.name}")
        if (
            done.code != PASSED
            and not done.stopped
            and self._save_troubles.get(folder.root) != _trouble(done)
        ):
            self._save_troubles[folder.root] = _trouble(done)
            raise RevsynthError(f"linting {path.name}: {_trouble(done)}")

    async def _check(self, folder: Folder, arguments: Sequence[str], title: str) -> process.Finished:
        """It replaces a run with the same arguments, whose findings would be out of date."""
        key, cancel = (folder.root, arguments), threading.Event()
        self._running.get(key, threading.Event()).set()
        self._running[key] = cancel
        # Without -P, Python would import the folder's own modules.
        command = [sys.executable, "-P", "-m", "revsynth", "check", "--root", str(folder.root)]
        command += ["--fail-on", "never", "--format", "json", *arguments]
        try:
            async with self._progress(title, cancel):
                done = await asyncio.to_thread(process.run, command, cwd=folder.root, cancel=cancel)
                await self._session.refresh(folder)
                return done
        finally:
            cancel.set()  # If the server is ending, so must the child.
            if self._running.get(key) is cancel:
                del self._running[key]

    @asynccontextmanager
    async def _progress(self, title: str, cancel: threading.Event) -> AsyncIterator[None]:
        progress, token = self._session.work_done_progress, uuid.uuid4().hex
        if self._session.supports("window.work_done_progress"):
            with suppress(JsonRpcException):
                await progress.create_async(token)
        if token not in progress.tokens:
            yield
            return
        progress.tokens[token].add_done_callback(lambda _: cancel.set())
        progress.begin(token, types.WorkDoneProgressBegin(title=title, cancellable=True))
        try:
            yield
        finally:
            progress.end(token, types.WorkDoneProgressEnd())


def _trouble(done: process.Finished) -> str:
    return done.error_summary.removeprefix("error: ")
