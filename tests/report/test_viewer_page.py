"""The page of `evcoref show`, in headless Chromium."""

import pytest

from evcoref import show
from evcoref.schema.document import Span
from tests.builders.documents import marked, span_of

TEXT = "A bomb exploded in Kabul on Monday. The blast killed two."
ARGUMENTS = [span_of(TEXT, "Kabul") | {"role": "place"}]


def mention(text, phrase, cluster=None, **fields):
    return {"id": f"{phrase} {cluster}", "cluster": cluster, **span_of(text, phrase), **fields}


NEWS = [
    {
        "id": "morning",
        "text": TEXT,
        "mentions": [
            mention(TEXT, "killed", confidence=0.3),
            mention(TEXT, "exploded", "b", type="attack", confidence=0.874, arguments=ARGUMENTS),
            mention(TEXT, "blast", "b", confidence=0.9),
        ],
    },
    marked("The <blast|b> led to an <arrest|a>. The <détention|a> goes on.", "evening"),
]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def labels(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(node => node.dataset.label ?? null)")


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_chain_has_one_number_and_one_colour_in_every_article(visit):
    page = visit(show(NEWS).html)
    assert texts(page, "article mark") == [
        "exploded",
        "blast",
        "killed",
        "blast",
        "arrest",
        "détention",
    ]
    assert labels(page, "article .tag") == ["1", "1", None, "1", "2", "2"]
    colours = page.locator("article mark").evaluate_all(
        "all => all.map(node => getComputedStyle(node).backgroundColor)"
    )
    assert [colours.index(colour) for colour in colours] == [0, 0, 2, 0, 4, 4]


def test_pointing_at_a_mention_shows_its_arguments_and_confidence(visit):
    page = visit(show(NEWS).html)
    page.hover("article mark")
    facts = dict(zip(texts(page, "#tip dt"), texts(page, "#tip dd"), strict=True))
    assert facts.items() >= {"type": "attack", "place": "Kabul", "confidence": "87%"}.items()
    assert page.evaluate("[...CSS.highlights.get('arguments')].map(String)") == ["Kabul"]
    page.hover("article:last-of-type mark")
    assert "confidence" not in texts(page, "#tip dt")
    page.hover("h1")
    assert page.is_hidden("#tip")


def test_events_can_be_searched_filtered_and_ordered(visit):
    page = visit(show(NEWS).html)
    for query, found in {
        "KABUL attack": ["blast"],
        "detention": ["arrest"],
        "morning": ["blast", "killed"],
        "#2": ["arrest"],
        "kabul arrest": [],
        "": ["blast", "arrest", "killed"],
    }.items():
        page.fill("#search", query)
        assert texts(page, "#list b") == found
    page.select_option("#order", label="Least sure")
    assert texts(page, "#list b") == ["killed", "blast", "arrest"]
    page.select_option("#only", label="Across articles")
    assert texts(page, "#list b") == ["blast"]


def test_clicking_a_mention_lists_its_event_in_all_articles(visit):
    page = visit(show(NEWS).html)
    page.click("article mark >> nth=1")
    assert texts(page, "mark.selected") == ["exploded", "blast", "blast"]
    assert texts(page, "#event .row small") == ["morning", "", "evening"]
    page.click("#event .row >> nth=2")
    assert texts(page, "article:has(mark.current) h2") == ["evening"]
    assert page.inner_text("#position") == "3 of 3"


@pytest.mark.parametrize("width", [1300, 360])
def test_the_keyboard_alone_finds_an_event_and_follows_it(visit, width):
    page = visit(show(NEWS).html, width)
    press(page, "/", "n", "i", "n", "g", "ArrowDown", "ArrowDown", "Enter")
    assert texts(page, "mark.current") == ["arrest"]
    press(page, "n")
    assert texts(page, "mark.current") == ["détention"]
    for _ in range(6):
        if page.locator("main :focus").count() == 0:
            press(page, "Tab")
    assert focused(page) == "détention, event 2"
    press(page, "ArrowLeft", "ArrowLeft", "Enter", "n")
    assert focused(page) == "exploded, event 1"
    assert "Kabul" in page.inner_text("#tip")
    press(page, "Escape")
    assert page.is_visible("#list") and page.is_hidden("#tip")
    assert texts(page, "mark.selected") == []
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_marks_and_arguments_fall_on_the_given_code_points(visit):
    text = "🔥👩‍🚒 Zoe\u0308's café\u00a0𠮷野家 burned.\r\nThe 🔥 fire in 北京 spread."
    place = [span_of(text, "北京") | {"role": "place"}]
    mentions = [mention(text, "burned", "f"), mention(text, "🔥 fire", "f", arguments=place)]
    page = visit(show([{"id": "d", "text": text, "mentions": mentions}]).html)
    assert texts(page, "article mark") == ["burned", "🔥 fire"]
    assert "".join(texts(page, "article > :not(h2)")).replace("\r\n", "") == text.replace(
        "\r\n", ""
    )
    page.hover("article mark >> nth=1")
    assert page.evaluate("[...CSS.highlights.get('arguments')].map(String)") == ["北京"]


def test_nested_overlapping_same_span_and_split_mentions_can_each_be_chosen(visit):
    text = "The murder of the mayor shocked. De raad kondigt het ontslag aan."
    pieces = [span_of(text, "kondigt"), span_of(text, "aan")]
    mentions = [
        mention(text, "murder of the mayor"),
        mention(text, "murder", "attack"),
        mention(text, "murder", "death"),
        mention(text, "mayor shocked"),
        mention(text, "kondigt het ontslag aan", pieces=pieces),
    ]
    page = visit(show([{"id": "d", "text": text, "mentions": mentions}]).html)
    assert texts(page, "article p") == [text]
    assert labels(page, "article .tag") == ["2", "3", "1", "4", "5…", "5"]
    chosen = []
    for tag in page.locator("article [role=button]").all():
        tag.click()
        chosen.append("|".join(texts(page, "mark.current")))
    assert chosen == ["murder", "murder", "murder| of the |mayor", "mayor| shocked", "kondigt|aan"]


def test_blocks_become_headings_and_text_outside_them_is_kept(visit):
    text = "# Fire\n\nBy our staff\n\nA mill burned.\n\n## Later\n\nAn arrest followed."
    blocks = [
        span_of(text, phrase) | {"location": location, "paragraph": n, "subsection": 0}
        for n, (phrase, location) in enumerate(
            [("Later", "subsection_title"), ("Fire", "header"), ("A mill burned.", "introduction")]
        )
    ]
    mentions = [mention(text, "burned.\n\n## Later"), mention(text, "arrest")]
    page = visit(show([{"id": "d", "text": text, "blocks": blocks, "mentions": mentions}]).html)
    assert texts(page, "article :is(h3, h4)") == ["Fire", "Later"]
    paragraphs = [paragraph.strip() for paragraph in texts(page, "article p")]
    assert paragraphs == ["By our staff", "A mill burned.", "An arrest followed."]
    assert texts(page, "article mark") == ["burned.", "Later", "arrest"]


def test_markup_in_any_field_stays_text(visit):
    markup = "</script><!--<script>alert(1)</script>\"'><img src=x.png>&amp;{{ 7 }}"
    span = {"start": 0, "end": len(markup)}
    fields = {"id": markup, "cluster": markup, "type": markup, "confidence": float("inf")}
    mentions = [span | fields | {"arguments": [span | {"role": markup}]}]
    documents = [{"id": markup, "text": markup, "language": markup, "mentions": mentions}]
    page = visit(show(documents, documents, title=markup).html)
    page.click("article mark")
    for selector in ("h1", "article h2", "article mark", "#list b", "#event dd", "#tip dt"):
        assert markup in texts(page, selector), selector
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2


def test_the_policy_lets_the_page_load_and_run_nothing_else(visit, tmp_path):
    (tmp_path / "other.js").write_text("document.title = 'ran'")
    added = "<script src=other.js></script><script>document.title = 'ran'</script></body>"
    page = visit(show(NEWS).html.replace("</body>", added))
    assert page.title() == "Events · evcoref"
    assert sum("Content Security Policy" in str(fault) for fault in page.faults) == 2
    page.faults.clear()


def test_gold_flags_each_mistake_and_names_the_missed_partners(visit):
    gold = marked("<Fire|f> <blaze|f> <raid|r> <flames|f> <fled|x> said. Later talks.")
    gold = gold.replace(annotated=(Span(start=0, end=gold.text.index(" Later")),))
    response = marked("<Fire|1> <blaze|1> <raid|1> <flames|2> fled <said|3>. Later <talks|1>.")
    page = visit(show([response], [gold]).html)
    names = page.locator("article [role=button]").evaluate_all("all => all.map(n => n.ariaLabel)")
    assert names == [
        "Fire, event 1",
        "blaze, event 1",
        "raid, event 1, wrong link",
        "flames, event 2, missed link",
        "fled, event 3, missed trigger",
        "said, event 4, extra trigger",
        "talks, event 1",
    ]
    assert texts(page, ".unlabelled") == [" Later ", "."]
    page.click("text=1 wrong link")
    assert texts(page, "#list b") == ["Fire"]
    page.click("#list .row")
    assert texts(page, "#event h3:text('Gold adds 1 mention') + div mark") == ["flames"]


def test_any_mention_of_a_thousand_articles_comes_into_view(visit):
    documents = [
        marked("Words and more words. " * (n % 7 * 90) + f"A <fire|e{n % 8}> <spread>.", f"d{n}")
        for n in range(1000)
    ]
    page = visit(show(documents).html)
    assert page.locator("article").count() == 1000
    assert page.inner_text("#found") == "1,008 events"
    assert page.locator("#list b").count() == 100
    page.click("#list .more")
    assert page.locator("#list b").count() == 200
    page.click("#list .row >> nth=6")
    for last in (998, 990):
        page.click("#previous")
        assert texts(page, "article:has(mark.current) h2") == [f"d{last}"]
        page.wait_for_function(
            "() => Math.abs("
            "document.querySelector('.current').getBoundingClientRect().y - 320) < 260"
        )


def test_dark_mode_has_light_text_on_a_dark_page(visit):
    page = visit(show(NEWS).html, scheme="dark")
    ink, paper = page.evaluate(
        "const style = getComputedStyle(document.body);"
        "[style.color, style.backgroundColor].map(colour => Number(colour.match(/\\d+/)))"
    )
    assert paper < 50 and ink > 200


def test_no_articles_and_empty_articles_make_a_page(visit):
    assert texts(visit(show([]).html), "main .hint") == ["No articles."]
    page = visit(show([marked("", "empty"), marked(" ", "blank")]).html)
    press(page, "n", "/", "ArrowDown", "Enter")
    assert texts(page, "article") == ["empty", "blank"]


def test_pages_in_one_notebook_work_apart_from_it_and_from_each_other(visit):
    cells = show(NEWS), show([marked('A "<fire|e>" &amp; a <blaze|e>.')], height=200)
    page = visit("<meta charset=utf-8>" + "".join(cell._repr_html_() for cell in cells))
    first, second = (page.frame_locator(f"iframe >> nth={n}") for n in range(2))
    first.locator("#list .row").first.click()
    assert texts(first, "mark.selected") == ["exploded", "blast", "blast"]
    second.locator("article").wait_for()
    assert texts(second, "article p") == ['A "fire" &amp; a blaze.']
    assert texts(second, "mark.selected") == []
    assert page.evaluate("document.querySelector('iframe').contentDocument") is None
