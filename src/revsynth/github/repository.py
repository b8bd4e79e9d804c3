"""Which repository on which GitHub is meant."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from revsynth.errors import RevsynthError
from revsynth.github.hosts import PUBLIC_HOST, is_cloud
from revsynth.system.git import Git

_NAMES = r"(?P<owner>\w[\w.-]*)/(?P<name>(?!\.\.?(?:/|$))[\w.-]+?)(?:\.git)?"
_HOST = r"(?P<host>[a-z0-9][a-z0-9.-]*)"
_SPELLINGS = tuple(
    re.compile(pattern, re.ASCII | re.IGNORECASE)
    for pattern in (
        rf"https?://(?:[^/]*@)?(?P<host>[a-z0-9][a-z0-9.-]*(?::\d{{1,5}})?)/{_NAMES}(?:[/?#].*)?",
        rf"(?:ssh|git|git\+ssh)://(?:[^/]*@)?{_HOST}(?::\d+)?/{_NAMES}/?",
        rf"(?:[^/@]+@)?{_HOST}:/?{_NAMES}/?",
        rf"(?:{_HOST}/)?{_NAMES}",
    )
)
_ALIASES = {"www.github.com": PUBLIC_HOST, "ssh.github.com": PUBLIC_HOST}


@dataclass(frozen=True)
class Repository:
    host: str
    owner: str
    name: str

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def api_path(self) -> str:
        return f"/repos/{self}"

    @property
    def url(self) -> str:
        return f"https://{self.host}/{self}"

    def is_same(self, other: "Repository") -> bool:
        return self.url.lower() == other.url.lower()


def parse_repository(text: str) -> Repository | None:
    """Reads `[HOST/]OWNER/NAME`, a clone URL, or the URL of any page of the repository."""
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(text.strip()):
            host = (match["host"] or _default_host()).lower()
            return Repository(_ALIASES.get(host, host), match["owner"], match["name"])
    return None


def remotes(git: Git) -> dict[str, Repository]:
    """The keys are the remotes' names. URLs are read as configured, since `insteadOf` may point them at a mirror."""
    found: dict[str, Repository] = {}
    for line in (git.answer("config", "--get-regexp", r"^remote\..*\.url$") or "").splitlines():
        key, _, url = line.partition(" ")
        name = key.removeprefix("remote.").removesuffix(".url")
        for candidate in (url, None):
            address = candidate or git.answer("remote", "get-url", "--", name) or ""
            if ":" in address and (repository := parse_repository(address)):
                found.setdefault(name, repository)
                break
    return found


def find_repository(named: str | None, git: Git, prefer: tuple[str, ...] = ("origin",)) -> Repository:
    """The one `named` by the user, else the Actions job's, else a remote's: first those in `prefer`."""
    if given := named or os.environ.get("GITHUB_REPOSITORY"):
        if repository := parse_repository(given):
            return _on_known_host(repository, git) if given.count("/") == 1 else repository
        source = "--repo" if named else "GITHUB_REPOSITORY"
        raise RevsynthError(f"{source} must be OWNER/NAME, HOST/OWNER/NAME or a repository's URL")
    known = remotes(git)
    candidates = [known[name] for name in (*prefer, *known) if name in known]
    if not candidates:
        raise RevsynthError(f"no git remote of {git.root} names a GitHub repository; pass --repo OWNER/NAME")
    on_github = (each for each in candidates if is_cloud(each.host) or each.host == _default_host())
    return next(on_github, candidates[0])


def _on_known_host(repository: Repository, git: Git) -> Repository:
    """In a clone from an Enterprise Server, its bare OWNER/NAME does not mean github.com."""
    if _configured_host():
        return repository
    same = [each for each in remotes(git).values() if str(each).lower() == str(repository).lower()]
    return same[0] if same and not any(map(repository.is_same, same)) else repository


def _configured_host() -> str:
    return (os.environ.get("GH_HOST") or urlsplit(os.environ.get("GITHUB_SERVER_URL", "")).netloc).lower()


def _default_host() -> str:
    return _configured_host() or PUBLIC_HOST
