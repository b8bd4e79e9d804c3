// Reviewers' text reaches the page through `make` alone, which never parses it as markup.
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const { reviewers, reasons, entries, sources: sourcePairs } = JSON.parse(byId("data").textContent);
const sources = new Map(sourcePairs);
const list = byId("list");
const form = document.querySelector(".filters");
const fields = form.elements;
const severityButtons = [...document.querySelectorAll(".severities button")];
let matching = [];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

const number = (value) => value.toLocaleString("en");
const tag = (tone, text) => make("span", `tag ${tone}`, text);
const span = (text) => text && make("span", "", text);
const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? make("code", "", part) : part));
const prose = (label, text) => text && make("p", "prose", label && make("b", "", `${label}: `), withCode(text));
const block = (text) => text && make("pre", "", text.split("\n").map((line) => codeLine(line)));

function codeLine(text, gutter, className) {
  const line = make("span", className, text);
  if (gutter) line.dataset.gutter = gutter;
  return line;
}

function link(address, text) {
  return Object.assign(make("a", "", text), { href: address, target: "_blank", rel: "noopener noreferrer" });
}

function excerpt({ file, line, endLine = line, excerpt: range, code }) {
  if (!range) return code && make("pre", "", codeLine(code, line, "marked"));
  const lines = [];
  for (let at = range[0]; at <= range[1]; at++) {
    lines.push(codeLine(sources.get(file)[at], at, line <= at && at <= endLine && "marked"));
  }
  return make("pre", "excerpt", lines);
}

function fix(change) {
  const removed = change.old.map((text) => codeLine(text, "−", "removed"));
  return make("pre", "fix", removed, change.new.map((text) => codeLine(text, "+", "added")));
}

function member(finding) {
  const { rule, severity, confidence, line, cwes = [], links = [], related = [], flow = [] } = finding;
  const facts = [rule, severity, `${confidence} confident`, line && `line ${line}`].map(span);
  const weaknesses = cwes.map((id) => link(`https://cwe.mitre.org/data/definitions/${id}.html`, `CWE-${id}`));
  const pages = links.map((address) => link(address, URL.canParse(address) ? new URL(address).host : address));
  return make(
    "div",
    "member",
    make("p", "facts", make("b", "", reviewers[finding.reviewer]), facts, weaknesses, pages),
    prose(finding.title, finding.description),
    prose("Why it matters", finding.impact),
    finding.attack && [prose("", "An attack:"), block(finding.attack)],
    prose("Fix", finding.advice),
    block(finding.fixCode),
    related.map((place) => prose("See", place)),
    flow.map((place, at) => prose(`Step ${at + 1}`, place)),
  );
}

function body(entry) {
  const id = entry.id.slice(0, 8);
  const permalink = Object.assign(make("a", "", "Link to this issue"), { href: `#${entry.id}` });
  return make(
    "div",
    "body",
    entry.dispute && make("p", "dispute", make("b", "", "Disputed: "), entry.dispute),
    prose("Hidden", entry.whyHidden),
    excerpt(entry),
    entry.members.map(member),
    entry.fix && [make("b", "", "Automatic fix"), fix(entry.fix)],
    make("p", "facts", span(entry.nature), make("code", "", `id ${id}`), permalink),
  );
}

function row(entry) {
  const facts = [
    make("span", "where", entry.where),
    span(entry.finders.map((index) => reviewers[index]).join(", ")),
    entry.classification === "AGREE" && tag("agreed", "engines agree"),
    entry.dispute && tag("disputed", "disputed"),
    entry.hidden && tag("", `hidden: ${reasons[entry.hidden]}`),
  ];
  const summary = make(
    "summary",
    "",
    tag(entry.severity, entry.severity),
    make("span", "headline", withCode(entry.headline)),
    make("span", "priority", `${entry.confidence} confident · priority ${entry.priority}`),
    make("span", "facts", facts),
  );
  const issue = make("details", "issue", summary);
  issue.addEventListener("toggle", () => issue.append(body(entry)), { once: true });
  return issue;
}

function searchText(entry) {
  const said = entry.members.flatMap(({ reviewer, rule, title, description, advice, cwes = [] }) => {
    return [reviewers[reviewer], rule, title, description, advice, ...cwes.map((id) => `CWE-${id}`)];
  });
  return [entry.where, ...said].join("\n").toLowerCase();
}

// Each filter that is set gives one test.
function tests() {
  const severities = severityButtons.filter((each) => each.ariaPressed === "true").map((each) => each.value);
  const [mode, ...finders] = fields.finders.value.split(" ");
  const hasWord = (word) => (entry) =>
    (entry.text ??= searchText(entry)).includes(word) || (word.length >= 6 && entry.id.startsWith(word));
  return [
    severities.length && ((entry) => severities.includes(entry.severity)),
    mode === "with" && ((entry) => entry.finders.includes(Number(finders[0]))),
    mode === "only" && ((entry) => entry.finders.join() === finders.join()),
    ...["nature", "classification"].map((key) => fields[key].value && ((entry) => entry[key] === fields[key].value)),
    ...fields.query.value.toLowerCase().split(/\s+/).filter(Boolean).map(hasWord),
  ].filter(Boolean);
}

function update() {
  const standing = fields.standing.value;
  const pool = entries.filter(({ hidden = "" }) => (standing === "hidden" ? hidden : hidden === standing));
  const active = tests();
  matching = pool.filter((entry) => active.every((test) => test(entry)));
  const total = `${number(pool.length)} ${standing ? "hidden " : ""}issue${pool.length === 1 ? "" : "s"}`;
  byId("count").textContent = active.length ? `${number(matching.length)} of ${total}` : total;
  byId("clear").hidden = !active.length && !standing;
  byId("empty").hidden = matching.length > 0;
  list.replaceChildren();
  showMore();
  if (list.getBoundingClientRect().top < 0) byId("count").scrollIntoView();
}

// Rows are made a page at a time, so that the size of the review does not slow the browser down.
function showMore() {
  const listed = list.childElementCount;
  list.append(...matching.slice(listed, listed + PAGE).map(row));
  const left = matching.length - list.childElementCount;
  byId("more").hidden = !left;
  byId("more").textContent = `Show more (${number(left)} left)`;
}

function clear() {
  form.reset();
  for (const button of severityButtons) button.ariaPressed = "false";
  update();
}

function focusRow(index) {
  if (index >= list.childElementCount) showMore();
  list.children[index]?.firstChild.focus();
}

function followLink() {
  const id = location.hash.slice(1);
  const entry = id && entries.find((each) => each.id.startsWith(id));
  if (!entry) return;
  clear();
  fields.standing.value = entry.hidden ?? "";
  fields.query.value = entry.id;
  update();
  list.firstChild.open = true;
  focusRow(0);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const current = [...list.children].indexOf(event.target.closest(".issue"));
  const inForm = form.contains(event.target);
  const step = { j: 1, k: -1, ...(current >= 0 && { ArrowDown: 1, ArrowUp: -1 }) }[event.key];
  if (event.key === "Escape") clear();
  else if (event.key === "Enter" && event.target === fields.query) focusRow(0);
  else if (event.key === "/" && !inForm) fields.query.focus();
  else if (step && !inForm) focusRow(Math.max(current + step, 0));
  else return;
  event.preventDefault();
}

for (const button of severityButtons) {
  button.addEventListener("click", () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    update();
  });
}
for (const button of document.querySelectorAll(".overlap button")) {
  button.addEventListener("click", () => {
    clear();
    fields.finders.value = button.value;
    update();
  });
}
form.addEventListener("input", update);
byId("clear").addEventListener("click", () => {
  clear();
  fields.query.focus();
});
byId("more").addEventListener("click", () => focusRow(list.childElementCount));
document.addEventListener("keydown", onKey);
addEventListener("hashchange", followLink);
update();
followLink();
