"""Find a pull request, and read its description and GitHub's diff of it."""

import os
import re
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from revsynth.errors import RevsynthError
from revsynth.github.client import Client, GitHubError
from revsynth.github.repository import Repository, find_repository, parse_repository, remotes
from revsynth.source.diff import Change, FileChange, with_hunks
from revsynth.system.git import Git

READ = "pull-requests: read"

_Shape = TypeVar("_Shape")
_URL = re.compile(r"https?://[^/]+/[^/]+/[^/]+/pull/([1-9]\d{0,9})(?:[/?#].*)?", re.ASCII)
_NUMBER = re.compile(r"#?([1-9]\d{0,9})", re.ASCII)
_PULL_REF = re.compile(r"refs/pull/(\d{1,10})/(?:head|merge)", re.ASCII)


class Home(msgspec.Struct, frozen=True):
    full_name: str
    clone_url: str | None = None


class Branch(msgspec.Struct, frozen=True):
    ref: str
    sha: str
    # This is None once a fork is deleted.
    repo: Home | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9a-f]{40}", self.sha):
            raise ValueError("not a commit id")


class PullRequest(msgspec.Struct, frozen=True):
    number: int
    title: str
    base: Branch
    head: Branch
    body: str | None = None
    state: str = "open"
    html_url: str = ""

    @property
    def is_from_fork(self) -> bool:
        head, base = self.head.repo, self.base.repo
        return not (head and base and head.full_name.lower() == base.full_name.lower())


class _File(msgspec.Struct):
    filename: str
    patch: str | None = None


@dataclass(frozen=True)
class Address:
    repository: Repository
    number: int

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def api_path(self) -> str:
        return f"{self.repository.api_path}/pulls/{self.number}"

    @property
    def comments_path(self) -> str:
        """The comments on a pull request as a whole are those of its issue."""
        return f"{self.repository.api_path}/issues/{self.number}/comments"


def parse_reference(reference: str | None, named: str | None, git: Git) -> tuple[Repository, int | None]:
    """What a URL or a number names. With neither, the number is the Actions job's, if it has one."""
    if reference and (url := _URL.fullmatch(reference)) and (repository := parse_repository(reference)):
        if named and str(find_repository(named, git)).lower() != str(repository).lower():
            raise RevsynthError(f"--repo says {named}, but the URL is in {repository}")
        return repository, int(url[1])
    number = _NUMBER.fullmatch(reference) if reference else _PULL_REF.fullmatch(os.getenv("GITHUB_REF", ""))
    if reference and not number:
        raise RevsynthError(f"{reference!r} is neither the number nor the URL of a pull request")
    return find_repository(named, git, prefer=("upstream", "origin")), number and int(number[1])


def number_for_branch(client: Client, repository: Repository, git: Git) -> int:
    """Find the open pull request from the current branch, wherever it is pushed and by whatever name."""
    branch = git.answer("symbolic-ref", "--quiet", "--short", "HEAD")
    if not branch:
        raise RevsynthError("no branch is checked out here; give the pull request's number or URL")
    tracked = git.answer("config", f"branch.{branch}.merge") or ""
    if pull_ref := _PULL_REF.fullmatch(tracked):
        return int(pull_ref[1])
    known = remotes(git)
    settings = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote")
    pushed_to = [git.answer("config", setting) for setting in settings]
    owners = [known[name].owner for name in (*pushed_to, "origin") if name in known]
    heads = [f"{owner}:{branch}" for owner in (*owners, repository.owner)]
    # A branch that was cut from origin/main tracks it too, without being it.
    if pushed_to[-1] in known and tracked and git.commit("@{upstream}") == git.commit("HEAD"):
        heads.append(f"{known[pushed_to[-1]].owner}:{tracked.removeprefix('refs/heads/')}")
    for head in dict.fromkeys(heads):
        found = client.pages(f"{repository.api_path}/pulls", {"head": head, "state": "open"}, permission=READ)
        numbers = [pull.number for pull in shaped(list(found), list[PullRequest])]
        if len(numbers) > 1:
            raise RevsynthError(f"{branch} has several pull requests; choose one of {sorted(numbers)}")
        if numbers:
            return numbers[0]
    raise RevsynthError(f"{repository} has no open pull request from {branch}; give its number or URL")


def fetch_pull(client: Client, address: Address) -> PullRequest:
    return shaped(client.get(address.api_path, permission=READ), PullRequest)


def fetch_patches(client: Client, address: Address) -> Change:
    """The hunks that take comments. Binary and very large files have none, nor do files past the 3,000th."""
    files = shaped(list(client.pages(f"{address.api_path}/files", permission=READ)), list[_File])
    return {file.filename: with_hunks(FileChange(file.filename), file.patch or "") for file in files}


def shaped(answer: object, shape: type[_Shape]) -> _Shape:
    try:
        return msgspec.convert(answer, shape)
    except msgspec.ValidationError as error:
        raise GitHubError(f"GitHub's answer is not of the expected shape: {error}") from error
