"""What each tool finds in the sample project, as file, line, rule and severity."""

WORKFLOW = ".github/workflows/greet.yml"
FAULTS = {
    "actionlint": [
        (WORKFLOW, 9, "expression", "high"),
        (WORKFLOW, 10, "expression", "high"),
        (WORKFLOW, 10, "shellcheck", "low"),
    ],
    "basedpyright": [
        ("python/cart.py", 2, "reportUndefinedVariable", "high"),
        ("python/cart.py", 3, "reportReturnType", "medium"),
    ],
    "biome": [
        ("web/src/main.js", 2, "lint/correctness/noUnusedVariables", "low"),
        ("web/src/main.js", 3, "lint/suspicious/noDebugger", "high"),
    ],
    "clang-tidy": [
        ("c/meter.c", 6, "clang-analyzer-security.ArrayBound", "medium"),
        ("c/meter.c", 6, "clang-diagnostic-array-bounds", "medium"),
    ],
    "clippy": [
        ("rust/src/lib.rs", 2, "unused_variables", "medium"),
        ("rust/src/lib.rs", 3, "clippy::eq_op", "high"),
        ("rust/src/lib.rs", 3, "clippy::needless_return", "low"),
    ],
    "cppcheck": [("c/meter.c", 6, "arrayIndexOutOfBounds", "high"), ("c/meter.c", 7, "nullPointer", "high")],
    "detect-secrets": [("deploy/settings.cfg", 2, "Secret Keyword", "high")],
    "eslint": [
        ("web/src/main.js", 2, "no-unused-vars", "low"),
        ("web/src/main.js", 3, "no-debugger", "high"),
    ],
    "gitleaks": [("deploy/settings.cfg", 2, "generic-api-key", "high")],
    "golangci-lint": [
        ("go/cart/cart.go", 11, "govet", "medium"),
        ("go/cart/cart.go", 12, "errcheck", "medium"),
        ("go/cart/cart.go", 13, "govet", "medium"),
        ("go/cart/cart.go", 16, "unused", "low"),
    ],
    "govet": [("go/cart/cart.go", 11, "assign", "medium"), ("go/cart/cart.go", 13, "printf", "medium")],
    "hadolint": [
        ("deploy/Dockerfile", 1, "DL3007", "medium"),
        ("deploy/Dockerfile", 2, "DL3003", "low"),
        ("deploy/Dockerfile", 2, "SC2086", "low"),
    ],
    "markdownlint": [
        ("docs/guide.md", 1, "MD022", "low"),
        ("docs/guide.md", 2, "MD009", "low"),
        ("docs/guide.md", 4, "MD001", "low"),
    ],
    "oxlint": [
        ("web/src/main.js", 2, "eslint(no-unused-vars)", "low"),
        ("web/src/main.js", 3, "eslint(no-debugger)", "high"),
    ],
    "pyrefly": [("python/cart.py", 2, "unknown-name", "high"), ("python/cart.py", 3, "bad-return", "medium")],
    "rubocop": [
        ("ruby/cart.rb", 4, "Lint/UselessAssignment", "low"),
        ("ruby/cart.rb", 5, "Style/StringLiterals", "low"),
    ],
    "staticcheck": [
        ("go/cart/cart.go", 11, "SA4018", "medium"),
        ("go/cart/cart.go", 13, "SA5009", "medium"),
        ("go/cart/cart.go", 16, "U1000", "low"),
    ],
    "stylelint": [
        ("web/src/site.css", 2, "color-no-invalid-hex", "medium"),
        ("web/src/site.css", 5, "block-no-empty", "low"),
    ],
    "tsc": [("web/src/cart.ts", 2, "TS6133", "low"), ("web/src/cart.ts", 5, "TS2322", "high")],
    "ty": [
        ("python/cart.py", 2, "unresolved-reference", "high"),
        ("python/cart.py", 3, "invalid-explicit-return", "medium"),
    ],
    "yamllint": [
        ("deploy/shop.yml", 3, "key-duplicates", "high"),
        ("deploy/shop.yml", 4, "truthy", "medium"),
    ],
    "zizmor": [(WORKFLOW, 9, "template-injection", "high")],
}


def faults_in(report):
    """The same of a JSON report. cargo says everything twice, for a library and for its tests."""
    members = (member for entry in report["findings"] for member in entry["members"])
    return sorted({(each["file"], each["line"], each["rule"], each["severity"]) for each in members})
