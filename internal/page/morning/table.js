"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const filters = document.getElementById("filters");
const bugs = all("#bugs tbody tr");
const words = new Map(bugs.map(row => [row, row.textContent.toLowerCase()]));

// A bug is shown if it has every word and every chosen value. The table of versions follows.
function filter() {
  const wanted = filters.elements.text.value.toLowerCase().split(/\s+/);
  const menus = all("select", filters).filter(menu => menu.value);
  const shown = new Set(bugs
    .filter(row => wanted.every(word => words.get(row).includes(word)) && menus.every(menu => row.dataset[menu.name] === menu.value))
    .map(row => row.dataset.bug));
  for (const row of all("tr[data-bug]")) row.hidden = !shown.has(row.dataset.bug);
  filters.elements.count.value = `${shown.size} of ${bugs.length}`;
}

const collator = new Intl.Collator("en", {numeric: true});

function sort(heading) {
  const table = heading.closest("table"), body = table.tBodies[0], numeric = "numeric" in heading.dataset;
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.classList.contains("number");
  for (const other of all("th", table)) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";
  const key = row => row.cells[heading.cellIndex].dataset.key ?? row.cells[heading.cellIndex].textContent;
  const compare = numeric ? (a, b) => a - b : collator.compare;
  body.append(...[...body.rows].sort((a, b) => (descending ? -1 : 1) * compare(key(a), key(b))));
}

for (const button of all("th button")) button.addEventListener("click", () => sort(button.parentElement));
filters.addEventListener("input", filter);
filters.addEventListener("submit", event => event.preventDefault());
// A link to a bug must find it, whatever was filtered out.
for (const link of all('a[href^="#bug-"]')) link.addEventListener("click", () => {
  const row = bugs.find(row => row.dataset.bug === link.closest("[data-link]").dataset.link);
  if (row.hidden) filters.reset();
  filter();
  row.querySelector("details").open = true;
});
filters.hidden = false;
filter();
