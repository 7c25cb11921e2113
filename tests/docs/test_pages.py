"""The manual's examples. tests/install runs the page on training."""

import re
import shutil

import pytest

from tests.docs.runner import ROOT, run_page

PAGES = [
    "docs/store.md",
    "README.md",
    "docs/cli.md",
    "docs/library.md",
    "docs/scoring.md",
    "docs/formats/events.md",
]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, bundle, tmp_path):
    shutil.copytree(ROOT / "examples/news", tmp_path / "news")
    (tmp_path / "model").symlink_to(bundle)
    for folder in ("artifacts", "examples"):  # Where a checkout has the two.
        (tmp_path / folder).symlink_to(tmp_path)
    run_page(page, tmp_path)


@pytest.mark.parametrize(
    "blocks",
    [
        "```sh\nfalse | true\n```",
        "- In a list:\n\n  ```python\n  assert False\n  ```",
        "```sh\necho one\n```\n```text output\ntwo\n```",
        "```sh\ntrue\n```\n```sh untestde\ntrue\n```",
        "```sh untested\ntrue\n```",
    ],
)
def test_a_wrong_example_fails(tmp_path, blocks):
    (tmp_path / "page.md").write_text(blocks)
    with pytest.raises(AssertionError):
        run_page(tmp_path / "page.md", tmp_path)


def test_links_between_pages_lead_somewhere():
    broken = [
        f"{page.name}: {link}"
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
        for link in re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text("utf-8"))
        if not (page.parent / link).exists()
    ]
    assert broken == []
