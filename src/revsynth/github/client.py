"""GitHub's REST and GraphQL APIs, with paging and bounded retries."""

import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import httpx

from revsynth.errors import NotPermittedError, RevsynthError
from revsynth.github.hosts import Endpoints, endpoints_of, token_for
from revsynth.system.version import __version__

API_VERSION = "2022-11-28"
TRIES = 4
LONGEST_WAIT = 300

_REDIRECTS = 3
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)


class GitHubError(RevsynthError):
    """`status` is None if no answer came; `reasons` are GitHub's own words.

    `uncertain` means that the request may have taken effect all the same.
    """

    def __init__(
        self, message: str, status: int | None = None, reasons: tuple[str, ...] = (), uncertain: bool = False
    ) -> None:
        super().__init__(message)
        self.status = status
        self.reasons = reasons
        self.uncertain = uncertain

    def mentions(self, text: str) -> bool:
        return any(text.casefold() in reason.casefold() for reason in self.reasons)


class PermissionDeniedError(GitHubError, NotPermittedError):
    """The token may not do this, and waiting will not help."""


class Client:
    """Safe to share between threads. `permission` arguments name what a token needs, for error messages."""

    def __init__(
        self,
        endpoints: Endpoints,
        token: str,
        *,
        notify: Callable[[str], None] = lambda _: None,
        sleep: Callable[[float], None] = time.sleep,
        timeout: float = 60,
    ) -> None:
        self.endpoints = endpoints
        self.sleep = sleep
        self._token = token
        self._notify = notify
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {token}",
            "User-Agent": f"revsynth/{__version__}",
            "X-GitHub-Api-Version": API_VERSION,
        }
        self._http = httpx.Client(headers=headers, timeout=httpx.Timeout(timeout, connect=min(timeout, 15)))

    @classmethod
    def for_host(cls, host: str, notify: Callable[[str], None] = lambda _: None) -> Self:
        """`notify` is told of each wait before a retry."""
        endpoints = endpoints_of(host)
        return cls(endpoints, token_for(endpoints), notify=notify)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(self, path: str, params: Mapping[str, str | int] | None = None, *, permission: str = "") -> Any:
        return self._json(self._request("GET", self._url(path, params), permission=permission))

    def pages(
        self, path: str, params: Mapping[str, str | int] | None = None, *, key: str = "", permission: str = ""
    ) -> Iterator[Any]:
        """Every item of a list, page after page. Some answers hold their list under a `key`."""
        url, seen = self._url(path, {"per_page": 100, **(params or {})}), set()
        while url not in seen:
            seen.add(url)
            response = self._request("GET", url, permission=permission)
            items = _object_in(response).get(key) if key else self._json(response)
            if not isinstance(items, list):
                raise GitHubError(f"GitHub's answer to GET {url.path} is not a list", response.status_code)
            yield from items
            if "next" not in response.links:
                return
            url = self._onward(url, response.links["next"]["url"])
        raise GitHubError(f"GitHub's pages of {url.path} go round in a circle")

    def post(self, path: str, body: object, *, idempotent: bool = False, permission: str = "") -> Any:
        """Unless `idempotent`, it is sent again only if GitHub certainly did not act on it."""
        return self._json(self._request("POST", self._url(path), body, idempotent, permission))

    def patch(self, path: str, body: object, *, permission: str = "") -> Any:
        return self._json(self._request("PATCH", self._url(path), body, permission=permission))

    def graphql(
        self, query: str, variables: Mapping[str, object], *, idempotent: bool = True, permission: str = ""
    ) -> Any:
        """The `data` of the answer."""
        body = {"query": query, "variables": variables}
        response = self._request("POST", httpx.URL(self.endpoints.graphql), body, idempotent, permission)
        answer = _object_in(response)
        if answer.get("errors") or answer.get("data") is None:
            raise self._refusal(response, permission)
        return answer["data"]

    def redact(self, text: str) -> str:
        """Take the token out of a server's words, since a proxy's error page may quote the request."""
        return text.replace(self._token, "***")

    def _url(self, path: str, params: Mapping[str, str | int] | None = None) -> httpx.URL:
        return httpx.URL(f"{self.endpoints.rest}/{path.lstrip('/')}", params=params)

    def _onward(self, url: httpx.URL, link: str) -> httpx.URL:
        try:
            target = url.join(link)
        except httpx.InvalidURL:
            raise GitHubError(f"GitHub's answer for {url.path} points to an invalid address") from None
        if (target.scheme, target.netloc) != (url.scheme, url.netloc):
            elsewhere = self.redact(f"{target.scheme}://{target.netloc.decode()}")
            raise GitHubError(f"GitHub's answer for {url.path} points to {elsewhere}; the token stays here")
        return target

    def _request(
        self, method: str, url: httpx.URL, body: object = None, idempotent: bool = True, permission: str = ""
    ) -> httpx.Response:
        attempt = 0
        while True:
            wait: float | None = 2**attempt
            try:
                response = self._send(method, url, body)
            except httpx.RequestError as cause:
                problem = self.redact(str(cause) or type(cause).__name__)
                error = GitHubError(
                    f"no answer from {url.host} to {method} {url.path}: {problem}",
                    uncertain=not isinstance(cause, _NEVER_SENT),
                )
            else:
                if _is_rate_limited(response):
                    wait = _wait_asked_for(response, otherwise=60 * 2**attempt)
                elif response.is_success:
                    return response
                else:
                    wait = _wait_asked_for(response, 2**attempt) if response.is_server_error else None
                error = self._refusal(response, permission)
            attempt += 1
            if wait is None or attempt == TRIES or (error.uncertain and not idempotent):
                raise error
            if wait > LONGEST_WAIT:
                message = f"{error}; try again in {wait / 60:.0f} minutes"
                raise GitHubError(message, error.status, error.reasons, error.uncertain)
            self._notify(f"{error}; trying again in {wait:.0f} s")
            self.sleep(wait)

    def _send(self, method: str, url: httpx.URL, body: object) -> httpx.Response:
        """A renamed repository answers with a redirect."""
        for _ in range(_REDIRECTS + 1):
            response = self._http.request(method, url, json=body)
            if not response.has_redirect_location:
                break
            url = self._onward(url, response.headers["location"])
        return response

    def _json(self, response: httpx.Response) -> Any:
        try:
            return response.json()
        except ValueError:
            url = response.request.url
            message = f"the answer for {url.path} is not JSON; is {url.host} a GitHub API?"
            raise GitHubError(message, response.status_code, uncertain=True) from None

    def _refusal(self, response: httpx.Response, permission: str) -> GitHubError:
        status, request = response.status_code, response.request
        reasons = tuple(self.redact(reason) for reason in _reasons(response))
        said = "; ".join(reasons) or response.reason_phrase
        message = f"GitHub answered {status} to {request.method} {request.url.path}: {said}"
        if status == 401:
            message += f". The token is not valid for {self.endpoints.host}, or has expired"
        elif (status == 403 or "FORBIDDEN" in _error_types(response)) and not _is_rate_limited(response):
            advice = f". The token needs the permission `{permission}`" if permission else ""
            return PermissionDeniedError(message + advice, status, reasons)
        elif status == 404 and permission:
            message += f". Either it does not exist, or the token lacks the permission `{permission}`"
        return GitHubError(message, status, reasons, uncertain=response.is_server_error)


def _object_in(response: httpx.Response) -> dict[str, Any]:
    try:
        answer = response.json()
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}


def _errors(response: httpx.Response) -> list[Any]:
    errors = _object_in(response).get("errors")
    return errors if isinstance(errors, list) else []


def _error_types(response: httpx.Response) -> list[object]:
    """GraphQL reports its errors in an answer with status 200."""
    return [error.get("type") for error in _errors(response) if isinstance(error, dict)]


def _reasons(response: httpx.Response) -> list[str]:
    reasons = [_object_in(response).get("message")]
    for error in _errors(response):
        if isinstance(error, dict):
            parts = (str(error[key]) for key in ("resource", "field", "code") if key in error)
            reasons.append(error.get("message") or " ".join(parts))
        else:
            reasons.append(error)
    return [str(reason) for reason in reasons if reason]


def _is_rate_limited(response: httpx.Response) -> bool:
    if response.status_code == 403:
        return (
            "retry-after" in response.headers
            or response.headers.get("x-ratelimit-remaining") == "0"
            or any("rate limit" in reason.lower() for reason in _reasons(response))
        )
    is_graphql = response.request.url.path.endswith("/graphql")
    is_said = is_graphql and any(kind in ("RATE_LIMIT", "RATE_LIMITED") for kind in _error_types(response))
    return response.status_code == 429 or is_said


def _wait_asked_for(response: httpx.Response, otherwise: float) -> float:
    headers = response.headers
    if headers.get("retry-after", "").isdecimal():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        return max(int(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    return otherwise
