"""Tell code from prose, generated files and files of secrets."""

import re

from revsynth.source.globs import matches
from revsynth.source.tree import SourceTree

HEADERS = ("*.h", "*.hh", "*.hpp", "*.hxx", "*.inc", "*.inl", "*.ipp", "*.tpp")

_SECRETS = (
    *(
        ".env",
        ".env.*",
        "*.env",
        ".envrc",
        ".netrc",
        ".npmrc",
        ".pypirc",
        ".pgpass",
        ".htpasswd",
        ".git-credentials",
    ),
    *("*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.gpg", "*.asc"),
    *(
        "id_rsa*",
        "id_dsa*",
        "id_ecdsa*",
        "id_ed25519*",
        ".ssh",
        ".aws",
        "kubeconfig",
        "*.tfvars",
        "*.tfstate",
    ),
    *(
        f"*{name}*.{kind}"
        for name in ("secret", "credential")
        for kind in ("json", "yml", "yaml", "toml", "ini", "txt")
    ),
    "*service?account*.json",
)
_PROSE = (
    "*.md",
    "*.rst",
    "*.adoc",
    "*.txt",
    "license",
    "copying",
    "notice",
    "authors",
    "changelog",
    "readme",
)
_BUILD_TEXT = ("cmakelists.txt", "requirements*.txt")
_GENERATED = (
    "*.lock",
    "*-lock.json",
    "*-lock.yaml",
    "go.sum",
    "*.min.js",
    "*.min.css",
    "*.map",
    "*.svg",
    "*.sarif",
)
_PROGRAM_SOURCE = re.compile(
    r".\.(?:pyi?|ipynb|[cm]?[jt]sx?|vue|svelte|go|rs|[ch](?:pp|xx)?|cc|hh|mm?|java|kts?|scala|groovy|cs|fs|vb|swift"
    r"|dart|rb|php|pl|lua|r|jl|exs?|erl|hs|ml|clj|zig|nim|(?:ba|z)?sh|ps1|sol|tf)$",
    re.IGNORECASE,
)


def is_secret(path: str, tree: SourceTree) -> bool:
    """By its name, by the name that it links to, or by a private key inside."""
    names = {path, (tree.root / path).resolve().name}
    return any(map(is_named_like_secret, names)) or b"PRIVATE KEY-----" in (tree.data(path) or b"")


def is_named_like_secret(path: str) -> bool:
    return matches(path.lower(), _SECRETS)


def is_code(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return matches(name, _BUILD_TEXT) or not matches(name, (*_PROSE, *_GENERATED))


def is_program_source(path: str) -> bool:
    """Whether it is written in a programming language, so that people expect a linter to read it."""
    return _PROGRAM_SOURCE.search(path) is not None and is_code(path)
