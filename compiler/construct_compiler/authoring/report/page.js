const data = JSON.parse(document.getElementById("data").textContent);
const VERDICTS = { pass: "may write", warn: "warned", ask: "must ask", deny: "denied" };
const PAGE = 200;
const $ = (selector) => document.querySelector(selector);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Strings among the children become text nodes, so nothing from the policy or the tree is ever markup.
function make(tag, attributes = {}, ...children) {
  const isSvg = ["svg", "g", "path", "rect", "text"].includes(tag);
  const node = document.createElementNS(`http://www.w3.org/${isSvg ? "2000/svg" : "1999/xhtml"}`, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}

const prose = (text) => text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part));

function showHeader() {
  document.title = `${data.project}: Construct report`;
  $("#project").append(data.project);
  $("#subtitle").append(`Profile ${data.profile} · packs ${data.packs.join(", ") || "none"} · bundle ${data.bundle.slice(0, 12)}`);
  const stopped = data.denials.reduce((sum, denial) => sum + denial.count, 0);
  const figures = { gates: data.gates.length, fences: data.fences, contracts: data.contracts.length, hosts: data.hosts.length, files: data.files.length, "recent denials": stopped };
  $("#figures").append(...Object.entries(figures).map(([name, count]) => make("div", {}, make("b", {}, count.toLocaleString("en")), name)));
}

function buildTree(files) {
  const node = (name) => ({ name, size: 0, rows: new Map(), children: new Map() });
  const root = node("");
  for (const [path, row] of files) {
    let at = root;
    for (const name of [null, ...path.split("/")]) {
      if (name !== null) at = at.children.get(name) ?? at.children.set(name, node(name)).get(name);
      at.size += 1;
      at.rows.set(row, (at.rows.get(row) ?? 0) + 1);
    }
  }
  return root;
}

function cell(node, column) {
  const shares = {};
  const rules = new Set();
  for (const [row, count] of node.rows) {
    const [verdict, causes] = data.rows[row][column];
    shares[verdict] = (shares[verdict] ?? 0) + count;
    causes.forEach((cause) => rules.add(cause));
  }
  const present = Object.keys(VERDICTS).filter((verdict) => shares[verdict]);
  const words = present.map((verdict) => VERDICTS[verdict] + (node.children.size ? `: ${counted(shares[verdict], "file")}` : ""));
  const title = [data.agents[column] ?? "main agent", ...words, ...rules].join("\n");
  const bars = present.map((verdict) => make("i", { class: verdict, style: `flex:${shares[verdict]}` }));
  return make("td", { title, "aria-label": title }, make("div", {}, bars));
}

// Only the rows on show exist, so the size of the tree does not matter.
function treeRows(nodes, depth) {
  const heading = (content) => make("th", { style: `padding-left:${depth * 1.1}rem` }, content);
  const rows = nodes.slice(0, PAGE).map((node) => {
    const label = node.children.size ? make("button", { "aria-expanded": false }, `▸ ${node.name}/`) : node.name;
    const size = node.children.size ? make("small", {}, node.size.toLocaleString("en")) : "";
    const row = make("tr", { "data-depth": depth }, heading([label, size]), data.agents.map((_, column) => cell(node, column)));
    if (node.children.size) label.onclick = () => toggle(row, label, node, depth);
    return row;
  });
  if (nodes.length > PAGE) {
    const button = make("button", {}, `Show more of ${(nodes.length - PAGE).toLocaleString("en")}`);
    const more = make("tr", { "data-depth": depth }, heading(button));
    button.onclick = () => more.replaceWith(...treeRows(nodes.slice(PAGE), depth));
    rows.push(more);
  }
  return rows;
}

const foldersFirst = (node) => [...node.children.values()].sort((a, b) => !a.children.size - !b.children.size);

function toggle(row, button, node, depth) {
  const opening = button.getAttribute("aria-expanded") === "false";
  button.setAttribute("aria-expanded", opening);
  button.textContent = `${opening ? "▾" : "▸"} ${node.name}/`;
  if (opening) row.after(...treeRows(foldersFirst(node), depth + 1));
  else while (Number(row.nextSibling?.dataset.depth) > depth) row.nextSibling.remove();
}

function showAccess() {
  const names = data.agents.map((agent) => make("th", {}, agent?.replace(/^cx-/, "") ?? "main agent"));
  $("#access thead").append(make("tr", {}, make("th"), names));
  $("#legend").append(...Object.entries(VERDICTS).flatMap(([verdict, words]) => [make("i", { class: verdict }), words]));
  const top = foldersFirst(buildTree(data.files));
  const asLeaf = ([name, row]) => ({ name, rows: new Map([[row, 1]]), children: new Map() });
  $("#filter").oninput = () => {
    const wanted = $("#filter").value.toLowerCase();
    const nodes = wanted ? data.files.filter(([path]) => path.toLowerCase().includes(wanted)).map(asLeaf) : top;
    $("#access tbody").replaceChildren(...treeRows(nodes, 0));
  };
  $("#filter").oninput();
}

function showContracts() {
  if (!data.contracts.length) return $(".split").replaceWith(make("p", {}, "This policy has no contracts."));
  const height = data.contracts.length * 28;
  const spread = (names) => new Map([...new Set(names)].map((name, at, all) => [name, ((at + 0.5) * height) / all.length]));
  const narrowFirst = [...data.contracts].sort((a, b) => a.from.length - b.from.length);
  const producers = spread(narrowFirst.flatMap((contract) => contract.from));
  const middle = (contract) => contract.from.reduce((sum, name) => sum + producers.get(name), 0) / contract.from.length;
  const contracts = [...data.contracts].sort((a, b) => middle(a) - middle(b));
  const consumers = spread(contracts.map((contract) => contract.to));
  const curve = (x1, y1, x2, y2) => make("path", { d: `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}` });
  const groups = contracts.map((contract, at) => {
    const y = at * 28 + 14;
    const group = make("g", { tabindex: 0 },
      contract.from.map((name) => curve(140, producers.get(name), 270, y)), curve(510, y, 630, consumers.get(contract.to)),
      make("rect", { x: 270, y: y - 11, width: 240, height: 22, rx: 11 }), make("text", { x: 390, y, "text-anchor": "middle" }, contract.id));
    group.onmouseenter = group.onfocus = () => {
      groups.forEach((other) => other.classList.toggle("chosen", other === group));
      $("#contract").replaceChildren(
        make("h3", {}, contract.id), make("p", { class: "quiet" }, `${contract.from.join(", ")} → ${contract.to}`),
        make("ul", {}, contract.checks.map((check) => make("li", {}, prose(check))), contract.advice.map((line) => make("li", { class: "quiet" }, prose(`Advice: ${line}`)))));
    };
    return group;
  });
  const labels = (places, x, anchor) => [...places].map(([name, y]) => make("text", { x, y, "text-anchor": anchor }, name));
  $("#graph").append(make("svg", { viewBox: `0 0 780 ${height}` }, groups, labels(producers, 134, "end"), labels(consumers, 636, "start")));
  groups[0].onfocus();
}

function showHosts() {
  const columns = Object.keys(data.hosts[0] ?? {}).filter((name) => /^[A-Z]/.test(name));
  const value = (text) => make("td", /only|not /.test(text) ? { class: "alarm" } : {}, text);
  $("#hosts").append(make("tr", {}, make("th"), columns.map((name) => make("th", {}, name))),
    ...data.hosts.map((host) => make("tr", {}, make("th", {}, host.title), columns.map((name) => value(host[name])))));
  $("#git").append(...prose(data.gitProblem ? `Commits are not checked in this clone: ${data.gitProblem}` : "Write gates hold again at commit, and in CI wherever `construct check` runs."));
}

function showScripts() {
  const titles = { wholly: "The kernel holds", "in part": "The kernel holds in part", afterwards: "Only checked afterwards", unseen: "Not seen" };
  for (const [held, title] of Object.entries(titles)) {
    const names = data.scripts.filter((rule) => rule.held === held).map((rule) => `${rule.kind} \`${rule.id}\` (${rule.effect})`);
    if (names.length) $("#scripts").append(make("tr", {}, make("th", {}, title), make("td", {}, prose(names.join(", ")))));
  }
}

function showDenials() {
  if (!data.records) return $("#records").append("This clone's audit log is still empty.");
  $("#records").append(`${data.denials.length ? "By rule, in" : "None in"} the last ${counted(data.records, "record")} of this clone's audit log.`);
  const most = Math.max(data.denials[0]?.count ?? 0, data.observed[0]?.count ?? 0);
  const bars = (denials) => denials.map((denial) => make("details", {},
    make("summary", {}, make("code", {}, denial.rule), make("i", { class: denial.verdict, style: `width:${(100 * denial.count) / most}%` }),
      `${denial.count} ${denial.verdict === "ask" ? "asked" : "denied"}`),
    denial.examples.map((one) => make("p", {}, make("span", { class: "quiet" }, `${one.time} ${one.agent} `), make("code", {}, one.action)))));
  $("#denials").append(...bars(data.denials));
  if (data.observed.length) $("#denials").append(make("h3", {}, "Only observed: what would have been stopped"), ...bars(data.observed));
}

function showUsage() {
  const usage = data.usage;
  if (!usage) return;
  $("#usage").hidden = false;
  const span = usage.events ? `, ${usage.from} to ${usage.to}` : "";
  $("#usage p").append(`${counted(usage.events, "event")} of ${counted(usage.sessions, "session")} in ${counted(usage.exports, "export")}${span}. A question that is nearly always approved teaches people to say yes.`);
  const columns = ["denied", "asked", "approved", "warned", "observed", "waived", "sessions"];
  const figure = (rule, name) => {
    if (name !== "approved" || !rule.asked) return rule[name] ? rule[name].toLocaleString("en") : "–";
    return `${rule.approved.toLocaleString("en")} (${Math.round(100 * Math.min(rule.approved / rule.asked, 1))}%)`;
  };
  const title = (rule) => {
    const name = make("code", {}, rule.rule);
    return rule.examples.length ? make("details", {}, make("summary", {}, name), rule.examples.map((action) => make("p", { class: "quiet" }, make("code", {}, action)))) : name;
  };
  $("#usage table").append(make("tr", {}, make("th", {}, "rule"), columns.map((name) => make("th", {}, name))),
    ...usage.rules.map((rule) => make("tr", {}, make("td", {}, title(rule)), columns.map((name) => make("td", {}, figure(rule, name))))));
  $("#usage").append(make("details", {}, make("summary", {}, `Never spoke (${usage.silent.length})`), make("p", {}, usage.silent.flatMap((name) => [make("code", {}, name), " "]))));
}

function showGates() {
  const row = (name, ...texts) => make("tr", {}, make("td", {}, make("code", {}, name)), texts.map((text) => make("td", {}, prose(text))));
  const group = (title, rows, open) => make("details", open ? { open: "" } : {}, make("summary", {}, `${title} (${rows.length})`), make("table", { class: "plain" }, rows));
  for (const origin of new Set(["project", ...data.gates.map((gate) => gate.origin)])) {
    const rows = data.gates.filter((gate) => gate.origin === origin).map((gate) => row(gate.id, [gate.verdict, ...gate.notes].join(", "), gate.message));
    if (rows.length) $("#gates").append(group(origin, rows, origin === "project"));
  }
  const disabled = data.disabled.map((one) => row(one.id, one.until ? `until ${one.until}` : "for good", one.reason));
  if (disabled.length) $("#gates").append(group("disabled", disabled, true));
}

[showHeader, showUsage, showAccess, showContracts, showHosts, showScripts, showDenials, showGates].forEach((show) => show());
