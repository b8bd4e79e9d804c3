"""The stand-in's comments, code scanning alerts and check runs: what others have said on a pull request."""

from itertools import count

from tests.converters.bots.posts import account
from tests.github.server import Reply, refusal

VIEWER = "github-actions[bot]"
LONGEST_BODY = 65536

_BODY = {"type": "object", "required": ["body"], "properties": {"body": {"type": "string"}}}


class Discussion:
    def __init__(self, hub, name):
        self.hub, self.github, self.url = hub, hub.github, f"https://github.com/{name}"
        # The alerts are by ref. Without any, the repository has no code scanning.
        self.alerts, self.checks, self._ids = {}, [], count(3_000_000_001)
        read, write, found = "pull-requests: read", "pull-requests: write", hub.found
        for method, path, handler, options in [
            ("GET", "pulls/{number}/comments", found(self._inline), {"permission": read}),
            ("GET", "pulls/{number}/reviews", found(self._reviews), {"permission": read}),
            ("GET", "issues/{number}/comments", found(self._general), {"permission": read}),
            ("POST", "issues/{number}/comments", found(self._create), {"permission": write, "schema": _BODY}),
            ("PATCH", "issues/comments/{id}", self._edit, {"permission": write, "schema": _BODY}),
            ("GET", "commits/{sha}/check-runs", self._check_runs, {"permission": "checks: read"}),
            ("GET", "check-runs/{id}/annotations", self._annotations, {"permission": "checks: read"}),
        ]:
            self.github.route(method, f"/repos/{name}/{path}", handler, **options)
        if not hasattr(self.github, "scanning"):
            path = f"/repos/{name}/code-scanning/alerts"
            self.github.route("GET", path, self._alerts, permission="security-events: read")

    def inline(self, pull, login, body, path="app.py", line=10, *, resolved=False, severity=None, **fields):
        """Start a thread. `fields` are REST's, such as `diff_hunk`."""
        place = {"path": path, "line": line, "original_line": line, "side": "RIGHT", "subject_type": "line"}
        first = self._node(pull, login, body, "discussion_r", **place | fields)
        first["copilotCodeReviewSeverity"] = severity
        name = f"T{pull.number}-{len(pull.threads)}"
        pull.threads.append({"id": name, "isResolved": resolved, "comments": {"nodes": [first]}})
        return first

    def review(self, pull, login, body, commit=None):
        node = self._node(pull, login, body, "pullrequestreview-", commit_id=commit or pull.head)
        pull.reviews.append(node | {"state": "COMMENTED"})
        return pull.reviews[-1]

    def comment(self, pull, login, body):
        pull.general.append(self._node(pull, login, body, "issuecomment-"))
        return pull.general[-1]

    def check(self, pull, name, app, annotations, text=None):
        number = next(self._ids)
        run = {"id": number, "name": name, "head_sha": pull.head, "app": {"slug": app}}
        run |= {
            "html_url": f"{self.url}/runs/{number}",
            "output": {"annotations_count": len(annotations), "text": text},
        }
        self.checks.append((run, annotations))

    def _node(self, pull, login, body, anchor, **rest):
        number = next(self._ids)
        url = f"{self.url}/pull/{pull.number}#{anchor}{number}"
        rest |= {"id": number, "user": account(login), "html_url": url}
        return {
            "fullDatabaseId": str(number),
            "body": body,
            "url": url,
            "viewerDidAuthor": login == VIEWER,
            "rest": rest,
        }

    def _listed(self, request, nodes):
        return self.github.page(request, [node.get("rest", {}) | {"body": node["body"]} for node in nodes])

    def _inline(self, request, pull):
        return self._listed(
            request, [node for thread in pull.threads for node in thread["comments"]["nodes"]]
        )

    def _reviews(self, request, pull):
        return self._listed(request, pull.reviews)

    def _general(self, request, pull):
        return self._listed(request, pull.general)

    def _create(self, request, pull):
        return _too_long(request) or Reply(201, self.comment(pull, VIEWER, request.body["body"])["rest"])

    def _edit(self, request):
        comments = {node["fullDatabaseId"]: node for pull in self.hub.pulls.values() for node in pull.general}
        if request.params["id"] not in comments:
            return refusal(404, "Not Found")
        # A token that may write can edit other people's comments too.
        return _too_long(request) or comments[request.params["id"]].update(body=request.body["body"]) or {}

    def _alerts(self, request):
        if not self.alerts:
            return refusal(404, "no analysis found")
        return self.github.page(request, self.alerts.get(request.query.get("ref", "refs/heads/main"), []))

    def _check_runs(self, request):
        runs = [run for run, _ in self.checks if run["head_sha"] == request.params["sha"]]
        reply = self.github.page(request, runs)
        reply.body = {"total_count": len(runs), "check_runs": reply.body}
        return reply

    def _annotations(self, request):
        [annotations] = [found for run, found in self.checks if str(run["id"]) == request.params["id"]]
        return self.github.page(request, annotations)


def _too_long(request):
    if len(request.body["body"]) > LONGEST_BODY:
        return refusal(422, "Validation Failed", ["Body is too long (maximum is 65536 characters)"])
    return None
