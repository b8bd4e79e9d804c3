"""Find the pull request that a command means, and ask GitHub several things about it at once."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from revsynth.github import pulls
from revsynth.github.client import Client
from revsynth.github.hosts import endpoints_of, token_for
from revsynth.github.pulls import Address
from revsynth.pull_request.checkout import Access
from revsynth.source.tree import find_root
from revsynth.system.git import Git

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Connection:
    client: Client
    access: Access
    local: Git
    address: Address

    def ask(self, question: Callable[[Client, Address], _Result]) -> Callable[[], _Result]:
        """Returns a way to wait for the answer. As a daemon, the thread cannot hold up Ctrl-C."""
        future: Future[_Result] = Future()

        def work() -> None:
            try:
                future.set_result(question(self.client, self.address))
            except Exception as error:
                future.set_exception(error)

        def result() -> _Result:
            # A signal that lands on another thread is only handled once this one wakes.
            while not future.done():
                wait([future], timeout=0.2)
            return future.result()

        threading.Thread(target=work, daemon=True).start()
        return result


@contextmanager
def connected(
    folder: Path, reference: str | None, repo: str | None, notify: Callable[[str], None]
) -> Iterator[Connection]:
    """`reference` is a URL or a number. Without one, the pull request is that of the folder's branch."""
    local = Git(find_root(folder))
    repository, number = pulls.parse_reference(reference, repo, local)
    endpoints = endpoints_of(repository.host)
    access = Access(endpoints.host, token_for(endpoints))
    with Client(endpoints, access.token, notify=notify) as client:
        address = Address(repository, number or pulls.number_for_branch(client, repository, local))
        yield Connection(client, access, local, address)
