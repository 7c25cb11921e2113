"""The manual's picture of `evcoref show`: `python -m benchmarks.picture RESOLVED.jsonl`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlencode, urlsplit

import click
from playwright.sync_api import Locator, sync_playwright

from evcoref import show

_PICTURE = Path(__file__).parents[1] / "docs/images/show.png"
_WIDTH, _STORIES_HEIGHT, _STORY_HEIGHT = 1240, 490, 560
_BOTH = (
    '<body style="margin: 0; display: grid; gap: 6px; background: #5d6573">'
    '<img src="stories.png"><img src="story.png">'
)


@click.command()
@click.argument("resolved", type=Path)
@click.option("--story", default="", help="Words that find the story to open.")
@click.option("--title", default="English Wikinews", show_default=True, help="The page's heading.")
@click.option("--out", type=Path, default=_PICTURE)
def main(resolved: Path, story: str, title: str, out: Path) -> None:
    """Picture the page's first screen above one story, and print that story's articles."""
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        file = Path(folder, "page.html")
        show(resolved, title=title).save(file)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        tab = browser.new_page(offline=True, viewport={"width": _WIDTH, "height": _STORIES_HEIGHT})
        tab.goto(file.as_uri())
        tab.screenshot(path=Path(folder, "stories.png"))

        tab.set_viewport_size({"width": _WIDTH, "height": _STORY_HEIGHT})
        tab.fill("#search", story)
        tab.click("#list .row")
        # Opened again by its address, so that the search marks nothing in the text.
        opened = parse_qs(urlsplit(tab.url).fragment)["story"][0]
        tab.goto(f"{file.as_uri()}#{urlencode({'story': opened})}")
        min(tab.locator("#timeline .row").all(), key=_rank).click()
        tab.locator("#story").evaluate("pane => pane.scrollTop = 0")
        tab.mouse.move(0, 0)
        tab.screenshot(path=Path(folder, "story.png"))
        for link in tab.locator("article a").all():
            click.echo(link.get_attribute("href"))

        both = Path(folder, "both.html")
        both.write_text(_BOTH, encoding="utf-8")
        tab.goto(both.as_uri())
        tab.screenshot(path=out, full_page=True)


def _rank(row: Locator) -> int:
    return int(row.locator(".tag").get_attribute("data-label") or 0)


if __name__ == "__main__":
    main()
