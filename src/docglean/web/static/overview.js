// The overview: asking for a column, and restoring a rejected file.

import { alone, ask, leave, post } from "./page.js";

document.querySelector("#add-column")?.addEventListener("click", () => {
  const detail =
    "It is sought in every document, whatever its layout, and your corrections improve it. A type and the labels " +
    "under which it is printed help, as in “Fee:money=Price|Cost”. To remove it later, edit domain.yaml.";
  ask({ title: "Add a column", detail, name: "", yes: "Add" }, async (name) => {
    leave((await post("add-column", { name })).message);
  });
});
document.querySelector("#rejected")?.addEventListener("click", ({ target }) => {
  const record = target.dataset.restore;
  if (record) alone(async () => leave((await post("restore", { record })).message));
});
