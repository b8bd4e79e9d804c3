"""Specialists' findings, and the curation of them."""

import json


def finding(title, line=10, file="app.py", severity="important", confidence=85, **more):
    return {
        "file": file,
        "line_start": line,
        "severity": severity,
        "confidence": confidence,
        "title": title,
        "issue": f"{title}, as seen here.",
        **more,
    }


INJECTION = finding(
    "SQL injection vulnerability",
    severity="critical",
    confidence=95,
    category="sql-injection",
    issue="User input concatenated directly into SQL query without parameterization",
    why_it_matters="Anyone can read or change any row.",
    fix="Use parameterized queries",
    fix_code='db.execute("SELECT * FROM users WHERE id = ?", [user_id])',
    fix_code_language="python",
    attack_example="user_id = '1 OR 1=1'",
    attack_example_language="python",
    learning="Keep data apart from the statement.",
    references=["OWASP: https://owasp.org/www-community/attacks/SQL_Injection"],
)
MISSING_INDEX = finding(
    "Missing database index",
    category="sql-performance",
    issue="Query uses unindexed column lookup, causing full table scan",
    why_it_matters="The lookup slows down as the table grows.",
    fix="Use parameterized queries with an index",
    performance_impact="1M rows: 5000 ms, against 2 ms",
)
CREDENTIALS = finding(
    "Hardcoded credentials in configuration",
    severity="critical",
    category="credentials",
    issue="Database password hardcoded in source code",
    fix="Move credentials to environment variables",
)
NAMING = finding("Poor variable naming", severity="suggestion", category="naming", fix="Rename to dbPassword")


def answers(work, **by_agent):
    names = {agent: f"{agent.replace('_', '-')}-reviewer" for agent in by_agent}
    return [
        work.write(f"{names[agent]}.json", {"agent": names[agent], "findings": findings})
        for agent, findings in by_agent.items()
    ]


def curated(work, *arguments, **by_agent):
    return json.loads(work.run("merge", *answers(work, **by_agent), *arguments, "--format", "curated").stdout)
