"""Ask the JavaScript linters for their rules. ESLint's names are the common ones."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.rules import listing
from scripts.rules.listing import Listed, output, program

_ESLINT_RULES = """
const core = [...require("eslint/use-at-your-own-risk").builtinRules];
const typed = Object.entries(require("typescript-eslint").plugin.rules);
console.log(JSON.stringify([
  ...core.map(([name, rule]) => [name, rule.meta.type, null]),
  ...typed.map(([name, { meta }]) => {
    const base = meta.docs.extendsBaseRule;
    return ["@typescript-eslint/" + name, meta.type, base === true ? name : base];
  }),
]));
"""
# ESLint's prefix for a plugin, where oxlint's scope is not it.
_PREFIXES = {"eslint": "", "typescript": "@typescript-eslint/", "nextjs": "@next/next/", "node": "n/"}
_REACT_HOOKS = ("rules-of-hooks", "exhaustive-deps")


def eslint() -> Iterator[Listed]:
    """Its own and typescript-eslint's rules, and those of the plugins that oxlint ported."""
    # oxlint's classes are finer than ESLint's three.
    ported = {_eslint_name(rule): rule["category"] for rule in _oxlint_rules() if rule["scope"] != "oxc"}
    yield from (Listed(name, category) for name, category in ported.items())
    for name, kind, base in json.loads(
        output("node", "-e", _ESLINT_RULES, cwd=program("eslint").resolve().parent)
    ):
        yield Listed(name, ported.get(name, kind), origins=f"eslint/{base}" if base else "")


def oxlint() -> Iterator[Listed]:
    """Only its own rules: the ids of the others spell out the ESLint rule."""
    for rule in _oxlint_rules():
        if rule["scope"] == "oxc":
            yield Listed(rule["value"], rule["category"], f"oxc({rule['value']})")


def biome() -> Iterator[Listed]:
    schema = program("biome").resolve().parents[1] / "configuration_schema.json"
    definitions = json.loads(schema.read_text(encoding="utf-8"))["$defs"]
    origins = _biome_origins()
    for group in definitions["Rules"]["properties"]:
        for name in definitions.get(group.capitalize(), {}).get("properties", ()):
            if name not in ("preset", "recommended"):
                yield Listed(name, group, f"lint/{group}/{name}", " ".join(sorted(origins.get(name, ()))))


def _biome_origins() -> dict[str, list[str]]:
    """Biome tells its sources only by migrating a configuration. An override for each keeps them apart."""
    overrides = [{"files": [f"eslint/{name}"], "rules": {name: "error"}} for name in listing.load("eslint")]
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "biome.json").write_text("{}")
        (folder / ".eslintrc.json").write_text(json.dumps({"overrides": overrides}))
        output("biome", "migrate", "eslint", "--write", "--include-nursery", "--include-inspired", cwd=folder)
        migrated = json.loads((folder / "biome.json").read_text(encoding="utf-8"))
    origins: dict[str, list[str]] = {}
    for override in migrated["overrides"]:
        for rules in override.get("linter", {}).get("rules", {}).values():
            for rule in rules:
                origins.setdefault(rule, []).extend(override["includes"])
    return origins


def _oxlint_rules() -> list[dict[str, str]]:
    return json.loads(output("oxlint", "--rules", "--format", "json"))


def _eslint_name(rule: dict[str, str]) -> str:
    scope = "react-hooks" if rule["value"] in _REACT_HOOKS else rule["scope"]
    return _PREFIXES.get(scope, scope.replace("_", "-") + "/") + rule["value"]
