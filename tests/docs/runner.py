"""Runs the examples of a Markdown page, from top to bottom, in one folder.

The words after a fence's language say what a block is for:

    ```sh, ```python        It runs, and must succeed. Python blocks share their names.
    ```sh untested          It does not run.
    ```yaml file=NAME       It is saved under that name.
    ```text output          It is what the block before it printed.

Any other block is left alone.
"""

import contextlib
import io
import os
import subprocess
import sys
from pathlib import Path

import mistune

ROOT = Path(__file__).parents[2]


def run_page(page, folder, replace=None, programs=Path(sys.executable).parent):
    """`page` is a path in the project. `replace` maps text in its blocks to a stand-in, such as a
    tiny model for a real one. `programs` goes first on the PATH. Returns what each block printed.
    """
    blocks = list(_blocks(mistune.create_markdown(renderer=None)((ROOT / page).read_text("utf-8"))))
    for old, new in (replace or {}).items():
        assert any(old in code for _, code in blocks), f"{page} no longer has {old!r}"
        blocks = [(words, code.replace(old, str(new))) for words, code in blocks]
    printed, names = [], {}
    for (language, *purpose), code in blocks:
        if purpose == ["output"]:
            assert printed[-1].splitlines() == code.splitlines(), f"{page} got:\n{printed[-1]}"
        elif purpose and purpose[0].startswith("file="):
            file = folder / purpose[0].removeprefix("file=")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(code, "utf-8")
        elif purpose:
            assert purpose == ["untested"], f"{page}: unknown kind of block {purpose}"
        elif language == "sh":
            printed.append(_shell(code, folder, programs))
        elif language == "python":
            with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as out:
                exec(compile(code, page, "exec"), names)
            printed.append(out.getvalue())
    assert printed, f"{page} has nothing to run"
    return printed


def _blocks(tokens):
    for token in tokens:
        if token["type"] == "block_code":
            yield token.get("attrs", {}).get("info", "text").split(), token["raw"]
        yield from _blocks(token.get("children", ()))


def _shell(code, folder, programs):
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", code],
        cwd=folder,
        env=os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, f"{code}\n{done.stdout}{done.stderr}"
    return done.stdout
