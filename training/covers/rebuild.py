"""Put the labelled documents in a folder, from clones of their repositories.

python -m training.covers.rebuild CLONES FOLDER

CLONES holds each repository as OWNER+NAME/repo. Documents whose repository is not there are left out.
"""

import json
import subprocess
import sys
from pathlib import Path

LABELS = Path(__file__).with_name("labels.jsonl")


def original(clones: Path, source: dict[str, str]) -> bytes:
    """The file's content; empty if the clones lack it."""
    clone = clones / source["repo"].replace("/", "+") / "repo"
    shown = ["git", "-C", str(clone), "show", f"{source['commit']}:{source['path']}"]
    return subprocess.run(shown, capture_output=True, check=False).stdout if clone.exists() else b""


def main() -> None:
    clones, folder = map(Path, sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    rows, kept = LABELS.read_text("utf-8").splitlines(), []
    for row in rows:
        case = json.loads(row)
        path = folder / case["file"]
        if not path.exists() and (data := original(clones, case["source"])):
            path.write_bytes(data)
        kept += [row] if path.exists() else []
    (folder / LABELS.name).write_text("".join(f"{row}\n" for row in kept), "utf-8")
    print(f"{len(kept)} of {len(rows)} documents are in {folder}")


if __name__ == "__main__":
    main()
