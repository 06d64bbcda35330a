"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const entities = new Map(report.entities.map((entity) => [entity.entity_id, entity]));
const view = { sort: null, descending: true, shown: null };

/** The corpus's text reaches the page only through here, where a string is always a text node. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const count = (number) => number.toLocaleString("en");
const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
const signed = (score) => (score <= -0.005 ? "−" : "+") + Math.abs(score).toFixed(2);
const range = (low, high) => `${signed(low)} to ${signed(high)}`;
const leaning = (score) => (Math.abs(score) < 0.05 ? "neutral" : score > 0 ? "positive" : "negative");
const folded = (text) => text.normalize("NFKD").replace(/[\p{M}.'’]/gu, "").toLowerCase().trim();
const isNoun = (row) => Boolean(row.entity_id?.startsWith("noun:"));
const quiet = (text) => element("p", "quiet", text);

function interval(score, low, high, bound = 1) {
  const [bar, dot] = [element("i"), element("b")];
  const percent = (value) => `${(50 * value) / bound}%`;
  Object.assign(bar.style, { left: percent(low + bound), width: percent(high - low) });
  dot.style.left = percent(score + bound);
  const node = element("span", `interval ${leaning(score)}`, bar, dot);
  return Object.assign(node, { title: range(low, high), role: "img", ariaLabel: range(low, high) });
}

function sentence(pieces) {
  const nodes = pieces.map(([text, isMention, isEvidence]) => {
    const words = isMention ? element("b", "", text) : text;
    return isEvidence ? element("mark", "", words) : words;
  });
  return element("span", "sentence", ...nodes);
}

function entityLink(row) {
  const link = element("a", "", row.entity);
  link.href = `#entity=${encodeURIComponent(row.entity_id)}`;
  if (row.entity_id === view.shown) link.ariaCurrent = "true";
  return link;
}

const number = (heading, key, format) => ({ heading, key, className: "number", cell: (row) => format(row[key]) });
const coloured = (score) => element("span", leaning(score), signed(score));
const NAME = { heading: "Entity", key: "entity", cell: entityLink };
const TYPE = { heading: "Type", className: "quiet", cell: (row) => row.type };
const GROUP = { heading: `${report.by}${report.more_groups ? ` (the ${report.groups.length} largest)` : ""}`, cell: (row) => String(row.grp ?? "(none)") };
const ESTIMATE = [
  number("Score", "score", coloured),
  { heading: "95% interval", cell: (row) => interval(row.score, row.low, row.high) },
  number("Documents", "documents", count),
];
const MOVE = [
  number("Change", "change", coloured),
  { heading: "95% interval", cell: (row) => interval(row.change, row.change_low, row.change_high, 2) },
  { heading: "Score", className: "number", cell: (row) => `${signed(row.score_before)} → ${signed(row.score)}` },
  { heading: "Documents", className: "number", cell: (row) => `${count(row.documents_before)} → ${count(row.documents)}` },
  { heading: "For example", cell: (row) => element("span", leaning(row.change), sentence(row.pieces)) },
];

/** Names stand above common nouns, unless the reader has chosen an order. */
function table(columns, rows, { sortable = false } = {}) {
  const heading = (column) => element("th", column.className, column.heading);
  const line = (row) => element("tr", "", ...columns.map((column) => element("td", column.className, column.cell(row))));
  const parts = sortable && view.sort ? [rows] : [rows.filter((row) => !isNoun(row)), rows.filter(isNoun)];
  const head = element("tr", "", ...columns.map((column) => (sortable && column.key ? sorting(column) : heading(column))));
  const bodies = parts.filter((part) => part.length).map((part) => element("tbody", "", ...part.map(line)));
  return element("table", "", element("thead", "", head), ...bodies);
}

function sorting({ heading, key, className }) {
  const button = element("button", "", heading);
  button.onclick = () => {
    Object.assign(view, { sort: key, descending: view.sort === key ? !view.descending : key !== "entity" });
    showList();
    byId("list").querySelector("[aria-sort] button").focus();
  };
  const cell = element("th", className, button);
  if (view.sort === key) cell.ariaSort = view.descending ? "descending" : "ascending";
  return cell;
}

function showTable(id, columns, rows, otherwise) {
  byId(id).replaceChildren(rows.length ? table(columns, rows) : otherwise ? quiet(otherwise) : "");
}

function showOverview() {
  const { total, runs, week } = report;
  const scope = [
    `${total.first_day} to ${total.last_day}`,
    `${counted(runs.batches, "batch", "batches")} up to ${runs.last}`,
    `${counted(runs.rejected, "record")} rejected`,
    report.scope,
  ];
  byId("scope").textContent = scope.filter(Boolean).join(" · ");
  byId("notes").append(...report.notes.map((note) => element("p", "note", note)));
  const tile = (figure, className, label) => element("div", "card", element("b", className, figure), label);
  const share = (polarity) => `${Math.round((100 * total[`${polarity}_documents`]) / total.documents)}%`;
  byId("tiles").append(
    tile(count(total.documents), "", "documents"),
    ...["positive", "neutral", "negative"].map((polarity) => tile(share(polarity), polarity, polarity)),
    tile(signed(total.score), leaning(total.score), "mean score"),
  );
  byId("volume-title").textContent = `Documents by ${report.every}`;
  drawVolume(byId("volume"), report);
  showTable("groups", [GROUP, ...ESTIMATE], report.groups);
  for (const id of ["best", "worst"]) {
    showTable(id, [NAME, TYPE, ...ESTIMATE], report[id], "No entity leans this way in enough documents.");
  }
  const before = `the ${report.baseline_days} days before`;
  byId("week").textContent = week ? `${week.first} to ${week.last}, against ${before}.` : `No week has documents in ${before} it.`;
  byId("week").append(...report.doubts.map((doubt) => ` ${doubt}`));
  showTable("moved", [NAME, ...MOVE], report.movers, week && "No entity is in enough documents of both periods.");
}

function showList() {
  const [words, type] = [folded(byId("search").value).split(/\s+/), byId("type").value];
  const matches = (row) => words.every((word) => folded(`${row.entity} ${row.entity_id.slice(5)}`).includes(word));
  const rows = report.entities.filter((row) => (!type || row.type === type) && matches(row));
  if (view.sort) {
    const order = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b);
    rows.sort((a, b) => order(a[view.sort], b[view.sort]) * (view.descending ? -1 : 1));
  }
  const others = rows.length ? "" : " “sentcore query” finds any other.";
  byId("found").textContent = `${count(rows.length)} of the ${count(entities.size)} most mentioned or ranked.${others}`;
  byId("list").replaceChildren(table([NAME, ...ESTIMATE], rows, { sortable: true }));
}

function quotation(row) {
  const source = [signed(row.score), row.day, row.source, row.doc_id].filter(Boolean).join(" · ");
  return element("blockquote", row.polarity, sentence(row.pieces), element("span", "quiet", source));
}

function showEntity(entity) {
  view.shown = entity.entity_id;
  for (const link of byId("list").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === entityLink(entity).hash ? "true" : null;
  }
  byId("name").textContent = entity.entity;
  byId("summary").textContent =
    `${entity.type} · score ${signed(entity.score)} (${range(entity.low, entity.high)}) · ` +
    `${counted(entity.mentions, "mention")} in ${counted(entity.documents, "document")}`;
  drawTrend(byId("trend"), report, entity.trend);
  showTable("entity-groups", [GROUP, ...ESTIMATE], entity.groups);
  const order = entity.score < 0 ? ["negative", "positive", "neutral"] : ["positive", "negative", "neutral"];
  const sections = order.flatMap((polarity) => {
    const rows = entity.sentences.filter((row) => row.polarity === polarity);
    const heading = element("h4", polarity, polarity, element("span", "quiet", ` ${count(entity[`${polarity}_mentions`])}`));
    return rows.length ? [heading, ...rows.map(quotation)] : [];
  });
  byId("sentences").replaceChildren(...sections);
}

function followLink() {
  const entity = entities.get(new URLSearchParams(location.hash.slice(1)).get("entity"));
  if (!entity) return;
  showEntity(entity);
  byId("name").scrollIntoView({ block: byId("detail").getBoundingClientRect().top > innerHeight / 2 ? "start" : "nearest" });
}

showOverview();
byId("type").append(...[...new Set(report.entities.map((row) => row.type))].sort().map((type) => new Option(type)));
byId("search").oninput = byId("type").onchange = showList;
showList();
if (entities.size) showEntity(report.entities[0]);
else byId("detail").hidden = true;
addEventListener("hashchange", followLink);
// A second click on one link changes no address, and must still bring its entity into view.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && followLink());
followLink();
