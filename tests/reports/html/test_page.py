"""The HTML report in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

import revsynth
from tests.support import DATA, claim, sarif_log, sarif_result

SQL = "SQL injection: the user name is concatenated into the query string"
LEAK = "The log file handle is never closed"
RACE = "Two threads update the counter without a lock"
TYPO = "The comment misspells `receive`"
MARKUP = '</script><!--<script><img src=x onerror="document.title=1">"\'&amp;{{ 7 * 7 }}'


def show(page, work, *inputs, fragment=""):
    review = revsynth.merge(*(work.root / name for name in inputs), root=work.root)
    work.write("report.html", revsynth.render(review, "html", root=work.root))
    page.goto((work.root / "report.html").as_uri() + fragment)
    return review


@pytest.fixture
def inputs(work):
    work.write("app.py", "".join(f"step({number})\n" for number in range(1, 51)))
    injection = claim(SQL, severity="critical", category="security", endLine=11)
    return [
        work.write("claude.json", [injection, claim(LEAK, 20), claim(RACE, 30, confidence=0.7)]),
        work.write(
            "codex.json", [injection, claim(LEAK, 20, severity="low"), claim(TYPO, 40, severity="low")]
        ),
        work.write("lint.sarif", sarif_log(sarif_result("Too long", suppressions=[{"kind": "inSource"}]))),
    ]


@pytest.fixture
def report(page, work, inputs):
    show(page, work, *inputs)
    return page


def expect_list(page, *texts):
    expect(page.locator(".headline")).to_have_text([text.replace("`", "") for text in texts])


def opened(page, index=0):
    issue = page.locator(".issue").nth(index)
    issue.locator("summary").click()
    issue.locator(".body").wait_for()
    return issue


def test_an_issue_opens_to_its_source_members_and_dispute(report):
    expect_list(report, SQL, LEAK, RACE, TYPO)
    first = opened(report)
    expect(first.locator(".excerpt span")).to_have_text([f"step({number})" for number in range(8, 14)])
    expect(first.locator(".marked")).to_have_text(["step(10)", "step(11)"])
    expect(first.locator(".member .facts b")).to_have_text(["claude", "codex"])
    expect(opened(report, 1).locator(".dispute")).to_have_text("Disputed: claude says high, codex says low")


def test_filters_combine_and_clear(report):
    report.get_by_role("button", name="2 high").click()
    expect_list(report, LEAK, RACE)
    report.get_by_label("Agreement").select_option("Disputed")
    expect_list(report, LEAK)
    expect(report.get_by_role("status")).to_have_text("1 of 4 issues")
    report.get_by_label("Kind").select_option("Security")
    expect(report.get_by_text("Nothing matches")).to_be_visible()
    report.get_by_role("button", name="Clear filters").click()
    report.get_by_role("searchbox").fill("CODEX app.py:4")
    expect_list(report, TYPO)


def test_what_was_hidden_and_why(report):
    report.get_by_label("Shown or hidden").select_option("Hidden (1)")
    expect_list(report, "Too long")
    expect(report.locator(".issue")).to_contain_text("hidden: suppressed by its tool")


def test_the_chart_counts_and_filters(report):
    rows = report.locator(".overlap tbody tr")
    assert [row.split() for row in rows.all_inner_texts()] == [
        ["claude", "3", "1", "1"],
        ["codex", "3", "1", "0"],
        ["lint", "0", "0", "0"],
    ]
    report.get_by_role("button", name="claude + codex: 2 issues").click()
    expect_list(report, SQL, LEAK)
    report.get_by_role("button", name="claude alone").click()
    expect_list(report, RACE)
    report.get_by_role("button", name="codex", exact=True).click()
    expect_list(report, SQL, LEAK, TYPO)


def test_keyboard(report):
    for key in ("j", "j", "ArrowDown", "k", "Enter"):
        report.keyboard.press(key)
    expect(report.locator(".issue[open] .headline")).to_have_text(LEAK)
    report.keyboard.type("/lock")
    expect_list(report, RACE)
    report.keyboard.press("Enter")
    expect(report.locator(".issue summary")).to_be_focused()
    report.keyboard.press("Escape")
    expect_list(report, SQL, LEAK, RACE, TYPO)


def test_a_link_opens_its_issue(page, work, inputs):
    [hidden] = revsynth.merge(work.root / "lint.sarif", root=work.root).hidden
    show(page, work, *inputs, fragment=f"#{hidden.fingerprint[:8]}")
    expect(page.locator(".issue[open] .headline")).to_have_text("Too long")


def test_markup_stays_text(page, work):
    work.write("__proto__", MARKUP)
    keys = ("title", "fix", "fix_code", "attack_example", "why_it_matters")
    finding = claim(
        f"`{MARKUP}` \u202e", 1, "__proto__", references=["javascript:run()"], **dict.fromkeys(keys, MARKUP)
    )
    team = {MARKUP: [finding, claim(LEAK, file=MARKUP)], "other": [finding], "failed": {"error": MARKUP}}
    show(page, work, work.write("team.json", {"reviewers": team}))
    issue = page.locator(".issue", has=page.locator(".where", has_text="__proto__"))
    issue.locator("summary").click()
    for part in (".headline", ".marked", ".member .prose code", ".member pre"):
        expect(issue.locator(part).first).to_have_text(MARKUP)
    expect(issue).to_contain_text("\\u202e")
    expect(page.locator(".troubles")).to_contain_text(MARKUP)
    expect(page.get_by_role("button", name=f"{MARKUP} + other: 1 issue")).to_be_visible()
    assert (page.locator("img, [href^=javascript]").count(), page.locator("script").count()) == (0, 2)


def test_a_stored_link_must_be_a_web_address(page, work):
    review = revsynth.merge(DATA / "faulty-output" / "ruff.json", root=DATA / "faulty")
    stored = revsynth.render(review, "sarif", root=DATA / "faulty").replace(
        "https://docs.astral.sh", "javascript:"
    )
    show(page, work, work.write("merged.sarif", stored))
    expect(opened(page).locator("a")).to_have_text(["Link to this issue"])


def test_the_policy_stops_other_scripts(browser, work, inputs):
    page = browser.new_page()
    show(page, work, *inputs)
    work.write(
        "report.html", work.read("report.html").replace("</main>", "<script>document.title=1</script></main>")
    )
    page.reload()
    assert page.title() == "revsynth: 7 findings, 4 issues, 1 hidden"
    page.close()


def test_a_fix_and_an_excerpt_are_shown_only_while_the_file_is_unchanged(page, work):
    source = (DATA / "faulty" / "app" / "greet.py").read_text("utf-8")
    work.write("app/greet.py", source)
    review = show(page, work, DATA / "faulty-output" / "ruff.json")
    page.get_by_role("searchbox").fill("F541")
    expect(opened(page).locator(".fix span")).to_have_text(
        ['LABEL = "é😀" + f"plain"', 'LABEL = "é😀" + "plain"']
    )
    work.write("merged.sarif", revsynth.render(review, "sarif", root=work.root))
    work.write("app/greet.py", "\n" + source)
    show(page, work, "merged.sarif")
    page.get_by_role("searchbox").fill("F541")
    expect(opened(page).locator("pre span")).to_have_text(['LABEL = "é😀" + f"plain"'])


def test_a_failure_does_not_look_clean(page, work):
    show(page, work, work.write("clean.json", []))
    expect(page.locator("#empty")).to_have_text("No issues to show.")
    show(page, work, "clean.json", work.write("cut.json", '{"findings": ['))
    expect(page.locator(".troubles")).to_have_text("cut failed: the output is cut short")
    expect(page.locator("#empty")).to_contain_text("not every reviewer finished")


def test_ten_thousand_findings(page, work):
    results = [sarif_result(f"Problem {n}.", f"src/{n // 100:02}.py", n % 100 + 1) for n in range(10_000)]
    show(page, work, work.write("lint.sarif", sarif_log(*results)))
    expect(page.locator(".issue")).to_have_count(100)
    page.get_by_role("button", name="Show more (9,900 left)").click()
    expect(page.locator(":focus .headline")).to_have_text("Problem 100.")
    page.locator(".issue summary").last.focus()
    page.keyboard.press("j")
    expect(page.locator(":focus .headline")).to_have_text("Problem 200.")
    page.get_by_role("searchbox").fill("problem 9999.")
    expect_list(page, "Problem 9999.")


# The lowest contrast of any text against what lies behind it, as WCAG defines it, and the page's luminance.
CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const linear = (v) => (v <= 10 ? v / 3294.6 : ((v / 255 + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (e) => (e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : []);
  const hasText = (e) => e.checkVisibility() && [...e.childNodes].some((node) => node.data?.trim());
  const ratios = [...document.querySelectorAll("body *")].filter(hasText).map((e) => {
    const pair = [luminance(behind(e)), luminance([getComputedStyle(e).color])];
    return Math.max(...pair) / Math.min(...pair);
  });
  return [Math.min(...ratios), luminance(behind(document.body))];
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible(report, scheme):
    report.emulate_media(color_scheme=scheme)
    opened(report, 1)
    contrast, luminance = report.evaluate(CONTRAST)
    assert contrast >= 4.5
    assert (luminance > 0.5) == (scheme == "light")


def test_a_phone_does_not_scroll_sideways(page, work, inputs):
    page.set_viewport_size({"width": 360, "height": 700})
    show(
        page,
        work,
        *inputs,
        work.write("long.json", [claim("x" * 400, file="y" * 200, fix_code="z" * 400, confidence=1)]),
    )
    opened(page, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_same_inputs_give_the_same_bytes(work, inputs):
    one = work.run("merge", *inputs, "--format", "html", env={"PYTHONHASHSEED": "1"}).stdout
    assert one == work.run("merge", *inputs[::-1], "--format", "html", env={"PYTHONHASHSEED": "2"}).stdout
    assert str(work.root) not in one
    assert len(json.loads(re.search(r'id="data">(.*?)</script>', one)[1])["entries"]) == 5
