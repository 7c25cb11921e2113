"""The articles' text in the page of `evcoref show`, in headless Chromium."""

from evcoref import show
from tests.builders.documents import marked, span_of
from tests.report.reading import labels, press, texts

TEXT = "A bomb exploded in Kabul on Monday. The blast killed two."
ARGUMENTS = [span_of(TEXT, "Kabul") | {"role": "place"}]


def mention(text, phrase, cluster=None, **fields):
    return {"id": f"{phrase} {cluster}", "cluster": cluster, **span_of(text, phrase), **fields}


NEWS = [
    {
        "id": "morning",
        "date": "2021-03-01",
        "text": TEXT,
        "mentions": [
            mention(TEXT, "killed", "k", confidence=0.3),
            mention(TEXT, "exploded", "b", type="attack", confidence=0.874, arguments=ARGUMENTS),
            mention(TEXT, "blast", "b", confidence=0.9),
        ],
    },
    marked("The <blast|b> <killed|k> two. An <arrest> followed.", "evening"),
]


def test_a_chain_has_one_number_and_one_colour_in_every_article(visit):
    page = visit(show(NEWS).html)
    assert texts(page, "article mark") == [
        "exploded",
        "blast",
        "killed",
        "blast",
        "killed",
        "arrest",
    ]
    assert labels(page, "article .tag") == ["1", "1", "2", "1", "2", None]
    colours = page.locator("article mark").evaluate_all(
        "all => all.map(node => getComputedStyle(node).backgroundColor)"
    )
    assert [colours.index(colour) for colour in colours] == [0, 0, 2, 0, 2, 5]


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


def test_clicking_a_mention_lists_its_event_in_all_articles(visit):
    page = visit(show(NEWS).html)
    page.click("article mark >> nth=1")
    assert texts(page, "mark.selected") == ["exploded", "blast", "blast"]
    assert texts(page, "#event .row small") == ["1 Mar 2021 · morning", "", "evening"]
    page.click("#event .row >> nth=2")
    assert texts(page, "article:has(mark.current) .source") == ["evening"]
    assert page.inner_text("#position") == "3 of 3"


def test_marks_and_arguments_fall_on_the_given_code_points(visit):
    text = "🔥👩‍🚒 Zoe\u0308's café\u00a0𠮷野家 burned.\r\nThe 🔥 fire in 北京 spread."
    place = [span_of(text, "北京") | {"role": "place"}]
    mentions = [mention(text, "burned", "f"), mention(text, "🔥 fire", "f", arguments=place)]
    page = visit(show([{"id": "d", "text": text, "mentions": mentions}]).html)
    assert texts(page, "article mark") == ["burned", "🔥 fire"]
    assert "".join(texts(page, "article > :not(header)")).replace("\r\n", "") == text.replace(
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
    *others, first_piece, last_piece = labels(page, "article .tag")
    assert first_piece == f"{last_piece}…" and sorted([*others, last_piece]) == list("12345")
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
    documents[0] |= {"title": f"On {markup}", "url": markup}
    page = visit(show(documents, documents, title=markup).html)
    page.click("article mark")
    page.hover("article mark")
    for selector in ("h1", ".url", "article mark", "#event dd", "#tip dt"):
        assert markup in texts(page, selector), selector
    for selector in (".title", "#story h2", "#sources .row", "article h2"):
        assert texts(page, selector) == [f"On {markup}"], selector
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2


def test_the_policy_lets_the_page_load_and_run_nothing_else(visit, tmp_path):
    (tmp_path / "other.js").write_text("document.title = 'ran'")
    added = "<script src=other.js></script><script>document.title = 'ran'</script></body>"
    page = visit(show(NEWS).html.replace("</body>", added))
    assert page.title() == "Events · evcoref"
    assert sum("Content Security Policy" in str(fault) for fault in page.faults) == 2
    page.faults.clear()


def test_dark_mode_has_light_text_on_a_dark_page(visit):
    page = visit(show(NEWS).html, scheme="dark")
    ink, paper = page.evaluate(
        "const style = getComputedStyle(document.body);"
        "[style.color, style.backgroundColor].map(colour => Number(colour.match(/\\d+/)))"
    )
    assert paper < 50 and ink > 200


def test_no_articles_and_empty_articles_make_a_page(visit):
    assert texts(visit(show([]).html), "#list .hint") == ["No stories found."]
    page = visit(show([marked("", "empty"), marked(" ", "blank")]).html)
    press(page, "n", "/", "ArrowDown", "Enter")
    assert page.locator("#list .row").count() == 2
    assert texts(page, "article") in (["empty"], ["blank"])


def test_pages_in_one_notebook_work_apart_from_it_and_from_each_other(visit):
    cells = show(NEWS), show([marked('A "<fire|e>" &amp; a <blaze|e>.')], height=200)
    page = visit("<meta charset=utf-8>" + "".join(cell._repr_html_() for cell in cells))
    first, second = (page.frame_locator(f"iframe >> nth={n}") for n in range(2))
    first.locator("#timeline .row").first.click()
    assert texts(first, "mark.selected") == ["exploded", "blast", "blast"]
    second.locator("article").wait_for()
    assert texts(second, "article p") == ['A "fire" &amp; a blaze.']
    assert texts(second, "mark.selected") == []
    assert page.evaluate("document.querySelector('iframe').contentDocument") is None
