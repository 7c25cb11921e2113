import shutil

import pytest

QUIET = "gpu quic background-networking component-update sync"


# Not for the session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    flags = ["--no-first-run", *(f"--disable-{name}" for name in QUIET.split())]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=flags, timeout=120_000)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page(offline=True)
    page.set_default_timeout(120_000)
    page.faults = []
    page.on("request", lambda sent: sent.url.endswith("/page.html") or page.faults.append(sent))
    for name in ("pageerror", "console"):
        page.on(name, lambda fault: page.faults.append(fault))
    page.on("dialog", lambda dialog: (page.faults.append(dialog), dialog.dismiss()))
    return page


@pytest.fixture
def visit(tab, tmp_path):
    """Opens HTML as a file. A request, a script error or a breach of its policy fails the test."""

    def visit(html, width=1300, height=600, scheme="light"):
        file = tmp_path / "page.html"
        file.write_bytes(html.encode())
        tab.mouse.move(0, 0)
        tab.set_viewport_size({"width": width, "height": height})
        tab.emulate_media(color_scheme=scheme)
        tab.goto(file.as_uri())
        return tab

    tab.faults.clear()
    yield visit
    assert tab.faults == []
