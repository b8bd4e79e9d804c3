rules:
  - id: no-eval
    languages: [python]
    severity: ERROR
    message: eval runs whatever it is given
    pattern: eval($TEXT)
    fix: ast.literal_eval($TEXT)
    metadata:
      category: security
      confidence: HIGH
      cwe: ["CWE-95: Eval Injection"]
