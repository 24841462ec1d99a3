// Renaming, dropping, hiding, moving and typing a group's fields, and renaming the group.

import { alone, ask, leave, post } from "./page.js";

const { group } = document.querySelector("[data-group]").dataset;

const edit = (action, body) => alone(async () => leave((await post(action, { group, ...body })).message));

document.querySelector("tbody").addEventListener("change", ({ target }) => {
  edit("type-field", { field: target.closest("tr").dataset.field, type: target.value }).then(() => {
    target.value = target.querySelector("[selected]").value;
  });
});
document.addEventListener("click", ({ target }) => {
  const { action } = target.dataset;
  const field = target.closest("[data-field]")?.dataset.field;
  const names = [...document.querySelectorAll("[data-field]:has(button)")].map((row) => row.dataset.field);
  const place = { first: 0, up: Math.max(names.indexOf(field) - 1, 0), down: names.indexOf(field) + 2 }[action];
  if (place !== undefined) {
    if (names[place] !== field) edit("move-field", { field, before: names[place] ?? null });
  } else if (action === "hide" || action === "show") {
    edit("hide-field", { field, hidden: action === "hide" });
  } else if (action === "rename-field") {
    const detail = "Exports and queries will use the new name.";
    ask({ title: `Rename “${field}”`, detail, name: field, yes: "Rename" }, async (name) => {
      leave((await post(action, { group, field, name })).message);
    });
  } else if (action === "drop-field") {
    const detail = "The field leaves the template and every record of the group, with its corrections.";
    ask({ title: `Drop “${field}”?`, detail, yes: "Drop the field", danger: true }, async () => {
      leave((await post(action, { group, field })).message);
    });
  } else if (action === "rename-group") {
    const detail = "Its template and its OAI-PMH set get the new name too.";
    ask({ title: `Rename “${group}”`, detail, name: group, yes: "Rename" }, async (name) => {
      const answer = await post(action, { group, name });
      leave(answer.message, { to: `/fields/${encodeURIComponent(answer.group)}` });
    });
  }
});
