// A template's text, with a preview of its effect that follows the typing.

import { alone, guardTyping, leave, post } from "./page.js";

const PAUSE = 400;
const { group } = document.querySelector("[data-group]").dataset;
const [text, lines, save, mistake, effect] = ["text", "lines", "save", "mistake", "effect"].map((id) =>
  document.getElementById(id),
);
const base = text.value;
let timer;
let previewing = false;

function numberLines() {
  lines.textContent = text.value.split("\n").map((_, index) => index + 1).join("\n");
}

async function preview() {
  if (previewing) return; // the running one looks again when it ends
  previewing = true;
  const asked = text.value;
  const answer = await post("preview-template", { group, text: asked }).catch((error) => ({ mistake: error.message }));
  previewing = false;
  if (asked !== text.value) return preview();
  mistake.textContent = answer.mistake ?? "";
  mistake.hidden = !answer.mistake;
  if (answer.html) effect.innerHTML = answer.html;
  save.disabled = Boolean(answer.mistake) || asked === base;
}

text.addEventListener("input", () => {
  numberLines();
  save.disabled = text.value === base;
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE);
});
text.addEventListener("scroll", () => (lines.scrollTop = text.scrollTop));
save?.addEventListener("click", () =>
  alone(async () => {
    const { message } = await post("save-template", { group, text: text.value, base });
    leave(message);
  }),
);
addEventListener("keydown", (event) => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    save?.click();
  }
});
guardTyping(() => text.value !== base);
numberLines();
