"""Reading and working a page in the browser."""


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def labels(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(node => node.dataset.label ?? null)")


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def in_view(page, selector, pane):
    """Whether the element lies wholly in the visible part of the pane."""
    box, frame = (page.locator(own).bounding_box() for own in (selector, pane))
    return frame["y"] <= box["y"] and box["y"] + box["height"] <= frame["y"] + frame["height"]
