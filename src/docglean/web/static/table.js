// A group's table: its filters, its place, and the way from a cell to its document.

const grid = document.querySelector(".grid");
const whole = document.querySelector("#whole");
const key = `table ${location.pathname}`;
const earlier = JSON.parse(sessionStorage.getItem(key)) ?? {};
const asked = new URLSearchParams(location.search);
const filter = JSON.stringify(["q", "field", "state"].map((name) => asked.get(name) ?? ""));

document.querySelector("[data-submits]").addEventListener("change", ({ target }) => {
  if (target.matches("select")) target.form.requestSubmit();
});
document.querySelector("#columns").addEventListener("click", ({ target, currentTarget }) => {
  if (!target.dataset.ticks) return;
  for (const box of currentTarget.querySelectorAll("[type=checkbox]")) box.checked = target.dataset.ticks === "all";
});

if (grid) {
  const wrap = () => grid.classList.toggle("whole", whole.checked);
  whole.checked = Boolean(earlier.whole);
  whole.onchange = wrap;
  wrap();

  // A new filter leads to what it found. A sort or another page keeps the columns in sight, and Back the rows too.
  const found = filter !== earlier.filter && grid.querySelector(".match");
  const offsetOf = (element) => element.getBoundingClientRect().left - grid.querySelector("th").getBoundingClientRect().right;
  const marker = [...grid.querySelectorAll("thead [data-name]")].find(({ dataset }) => dataset.name === earlier.column);
  if (found) {
    found.scrollIntoView({ block: "nearest", inline: "center" });
    grid.scrollLeft += Math.min(offsetOf(found), 0);
  } else if (marker) {
    grid.scrollLeft += offsetOf(marker) - earlier.offset;
  }
  if (earlier.search === location.search) grid.scrollTop = earlier.top;
  addEventListener("pagehide", () => {
    // Columns change their widths with the rows, so the place is that of the first column in sight.
    const first = [...grid.querySelectorAll("thead [data-name]")].find((header) => offsetOf(header) >= -1);
    const place = { column: first?.dataset.name, offset: first && offsetOf(first), top: grid.scrollTop };
    sessionStorage.setItem(key, JSON.stringify({ ...place, filter, search: location.search, whole: whole.checked }));
  });

  grid.addEventListener("mouseover", ({ target }) => {
    if (target.matches("td > div") && target.scrollHeight > target.clientHeight) target.title = target.textContent;
  });
  grid.addEventListener("click", ({ target }) => {
    const cell = target.closest("td[data-field]");
    if (!cell || !getSelection().isCollapsed) return;
    const hidden = "hidden" in cell.dataset ? "&hidden=show" : "";
    location.assign(`${cell.parentElement.querySelector("a").href}${hidden}#${encodeURIComponent(cell.dataset.field)}`);
  });
}
