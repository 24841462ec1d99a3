// Copying a record's citation. Browsers give the clipboard only to HTTPS and loopback; elsewhere a click selects the text.

const [citation, copy] = ["citation", "copy"].map((id) => document.getElementById(id));

if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.onclick = () => navigator.clipboard.writeText(citation.textContent).then(() => (copy.textContent = "Copied"));
}
