"""Check that `pip install .` compiles nothing on the supported platforms. It asks the package index, and needs uv.

pip takes the newest release that has a wheel or a source archive, so that must be the newest with a wheel.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
PLATFORMS = [
    ("x86_64-manylinux_2_28", "", "3.14"),
    ("aarch64-manylinux_2_28", "", "3.14"),
    ("x86_64-pc-windows-msvc", "", "3.14"),
    ("aarch64-apple-darwin", "14.0", "3.14"),
    # onnxruntime has no wheel for Python 3.14 on these.
    ("aarch64-apple-darwin", "13.0", "3.13"),
    ("x86_64-apple-darwin", "13.0", "3.13"),
]
"""Each with its version of macOS and its newest Python."""
OLDEST_PYTHON = "3.11"


def resolved(platform: str, macos: str, python: str, *options: str) -> set[str]:
    uv = [found] if (found := shutil.which("uv")) else [sys.executable, "-m", "uv"]
    call = [*uv, "pip", "compile", PROJECT, "--no-config", "--quiet", "--no-header", "--no-annotate", *options]
    call += ["--python-platform", platform, "--python-version", python]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos}
    return set(subprocess.run(call, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout.split())


def main() -> int:
    faults = 0
    for platform, macos, newest in PLATFORMS:
        for python in (OLDEST_PYTHON, newest):
            compiled = resolved(platform, macos, python) - resolved(platform, macos, python, "--only-binary", ":all:")
            print(platform, macos, f"Python {python}:", f"compiles {sorted(compiled)}" if compiled else "wheels only")
            faults += len(compiled)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
