"""Copies the labelled documents out of git clones, each in a folder `OWNER+NAME` or in `repo` under that."""

import argparse
import subprocess
from pathlib import Path

from training.families.corpus import SHARED, read_lines
from training.wanted.cases import HERE

VRDU, DEEPFORM = "google-research-datasets/vrdu", "project-deepform/deepform"


def git(clones, repository, *arguments):
    folder = clones / repository.replace("/", "+")
    folder = folder / "repo" if (folder / "repo").exists() else folder
    return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=True).stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    clones, folder = options.clones, options.folder
    for name in ("invoices", "deepform"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for line in read_lines(HERE / "invoices.jsonl"):
        source = line["source"]
        if "shared" in source:
            data = (SHARED / source["shared"]).read_bytes()
        else:
            data = git(clones, source["repo"], "show", f"{source['commit']}:{source['path']}")
        (folder / "invoices" / line["file"]).write_bytes(data)
    manifest = git(clones, DEEPFORM, "show", "HEAD:data/fcc-data-2020-labeled-manifest.csv")
    (folder / "manifest.csv").write_bytes(manifest)
    for path in map(
        Path, git(clones, VRDU, "ls-tree", "-r", "--name-only", "HEAD", "ad-buy-form").decode().splitlines()
    ):
        if path.suffix == ".pdf" and path.name[0] in "0123456789ab" and path.stem.encode() in manifest:
            try:
                (folder / "deepform" / path.name).write_bytes(git(clones, VRDU, "show", f"HEAD:{path.as_posix()}"))
            except subprocess.CalledProcessError:
                print(f"{path} is not in the clone")


if __name__ == "__main__":
    main()
