"""Finding one's way in the page of `evcoref show`, in headless Chromium."""

from datetime import date, timedelta

import pytest

from evcoref import show
from evcoref.events import list_events, list_stories
from evcoref.schema.document import Argument, Span
from tests.builders.documents import marked, span_of
from tests.report.reading import focused, in_view, press, texts


def article(id, title, date, text, **roles):
    """The first mention has the arguments."""
    document = marked(text, id, title=title, date=date, url=f"https://news.example/{id}")
    arguments = tuple(
        Argument(role=role, **span_of(document.text, phrase))
        for role, phrases in roles.items()
        for phrase in phrases
    )
    first, *rest = document.mentions
    return document.replace(mentions=(first.replace(arguments=arguments), *rest))


NEWS = [
    article(
        "later",
        "Sohar silo blast: manager arrested",
        "2021-03-04",
        "Police <arrested|arrest> a manager on Wednesday over the <blast|blast> that <killed|dead> "
        "two. The <détention|arrest> goes on.",
        time=["on Wednesday"],
    ),
    article(
        "first",
        "Sohar silo explodes, killing two",
        "2021-03-02",
        "A grain silo <exploded|blast> in Oman on Monday, <killing|dead> two workers.",
        place=["Oman"],
        time=["on Monday"],
    ),
    article(
        "romania",
        "Woman wins Bucharest race",
        "2022-06-10",
        "A woman from Romania <won|win> the race. "
        "She had left the port\nof Sohar to <ﬁnd|job> work.",
        participant=["A woman from Romania"],
    ),
    article("undated", "Mill burns", None, "A mill in 北京市 <burned|fire> down on Monday."),
]
PHONE, LANDSCAPE = (390, 780), (740, 360)


@pytest.fixture(scope="module")
def news():
    return show(NEWS).html


def first_words(page):
    return [title.split()[0] for title in texts(page, "#list .title")]


def test_the_page_opens_on_the_stories_then_a_timeline_and_articles_then_the_text(visit, news):
    page = visit(news, *PHONE)
    stories = list_stories(NEWS)
    assert texts(page, "#list .title") == [story.title for story in stories]
    assert "".join(page.inner_text("#list .title + small").split()) == "2–4Mar2021·2articles"
    page.click("#list .row")
    assert page.is_hidden("#list") and page.is_hidden("#articles")
    assert texts(page, "#timeline .label") == [event.label for event in stories[0].events]
    assert texts(page, "#timeline .date")[0] == "1 Mar 2021"
    assert texts(page, "#sources .row") == [
        "Sohar silo explodes, killing two2 Mar 2021",
        "Sohar silo blast: manager arrested4 Mar 2021",
    ]
    page.click("#sources .row >> nth=1")
    assert page.is_hidden("#story") and in_view(page, "article h2 >> nth=1", "#articles")
    assert texts(page, "article time") == ["2 Mar 2021", "4 Mar 2021"]
    assert page.get_attribute("article a", "href") == "https://news.example/first"
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    page.click("#leave-text")
    page.click("text=All its events")
    assert texts(page, "#tabs [aria-pressed=true]") == ["3 events"]


def test_a_story_of_many_articles_is_summed_up_by_headlines_from_first_to_last(visit):
    reports = [
        article(f"d{n}", f"Day {n}", f"2021-03-0{n}", "A <fire|f> <spread|s>.") for n in range(1, 8)
    ]
    page = visit(show(reports).html)
    assert texts(page, "#timeline .date") == ["Reported 1 Mar 2021"]
    page.click("#leave-story")
    others = [
        f"{n} Mar 2021Day {n}" for n in range(1, 8) if f"Day {n}" != page.inner_text(".title")
    ]
    assert texts(page, ".line") == [others[0], others[3], others[5]]


def test_a_name_in_the_headlines_of_many_stories_opens_a_search_for_them(visit):
    reports = [
        article(f"d{n}", f"Red Fever Shuts {place}", None, f"A fear of Red Fever <shuts> {place}.")
        for n, place in enumerate(["schools", "ports", "mines"])
    ]
    text = "A ship <sank> today, far from Red Fever."
    in_passing = article("p", "Ship sinks", None, text, time=["today"])
    page = visit(show([*reports, in_passing]).html, *PHONE)
    assert texts(page, "#subjects button") == ["Red Fever 3"]
    assert first_words(page)[0] == "Ship" and "collection scope" in page.inner_text("#warning")
    page.click("#subjects button")
    assert first_words(page) == ["Red", "Red", "Red", "Ship"]
    page.click("#subjects [aria-pressed=true]")
    assert first_words(page)[0] == "Ship"


def test_stories_sort_by_time_with_the_undated_last(visit, news):
    page = visit(news)
    page.select_option("#order", label="Newest first")
    assert first_words(page) == ["Woman", "Sohar", "Mill"]
    page.select_option("#order", label="Oldest first")
    assert first_words(page) == ["Sohar", "Woman", "Mill"]
    assert texts(page, "#list .title + small")[-1] == "1 article"


def test_only_an_http_or_https_url_is_a_link(visit):
    links = ["http://a.example/x", "HTTPS://b.example/"]
    others = ["javascript:alert(1)", " java\nscript:alert(1)", "data:,x", "//c.example", "https://"]
    text = "A <fire|f> <spread|s>."
    page = visit(show([marked(text, url, url=url) for url in links + others]).html)
    found = page.locator("a").evaluate_all("all => all.map(link => link.href)")
    assert sorted(found) == ["http://a.example/x", "https://b.example/"]
    assert sorted(texts(page, ".url:not(:has(a))")) == sorted(others)


def test_search_takes_whole_words_and_phrases_and_shows_why_a_row_matched(visit, news):
    page = visit(news)
    for query, (stories, marks) in {
        "oman": (["Sohar"], ["Oman"]),
        "“port of sohar”": (["Woman"], ["port\nof Sohar"]),
        '"sohar port"': ([], []),
        "DETENTION grain": (["Sohar"], ["détention", "grain"]),
        "find": (["Woman"], ["ﬁnd"]),
        "北京": (["Mill"], ["北京"]),
        "undated": (["Mill"], ["undated"]),
        "dated": ([], []),
        "(+": ([], []),
        "Roma": (["Woman"], ["Roma"]),
    }.items():
        page.fill("#search", query)
        assert (first_words(page), texts(page, "#list .match")) == (stories, marks), query
        assert page.is_visible("#partial") == (query == "Roma")
    page.click("#list .row")
    assert page.evaluate("[...CSS.highlights.get('matches')].map(String)") == ["Roma"]

    press(page, "/")
    page.click("#tabs [value=events]")
    page.fill("#search", "Oman")
    assert "exploded" in texts(page, "#list b") and "won" not in texts(page, "#list b")
    assert page.locator("#list .row:not(:has(.match:text-is('Oman')))").count() == 0
    page.fill("#search", '"left the port"')
    assert "left the port" in texts(page, "#list .match")
    page.fill("#search", "#2")
    assert texts(page, "#list .label") == [list_events(NEWS)[1].label]


def test_a_view_can_be_sent_reloaded_and_gone_back_to(visit, news, tmp_path):
    def seen():
        menus = [page.input_value(f"#{name}") for name in ("search", "only", "order")]
        return menus, texts(page, "#list b"), page.locator("mark.current:visible").all_inner_texts()

    page = visit(news)
    views = [seen()]
    for act in (
        lambda: page.click("#tabs [value=events]"),
        lambda: page.select_option("#only", "shared"),
        lambda: page.select_option("#order", "text"),
        lambda: page.type("#search", "silo"),
        lambda: page.click("#list .row"),
    ):
        act()
        views.append(seen())
    assert views[-1] == (["silo", "shared", "text"], views[-2][1], ["exploded"])
    assert len(views[2][1]) == 2 < len(views[1][1])
    page.reload()
    assert seen() == views[-1]
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/page.html").write_text("<link rel=icon href=data:,>")
    page.goto((tmp_path / "elsewhere/page.html").as_uri())
    for view in reversed(views):
        page.go_back()
        assert seen() == view
    page.goto(f"{page.url}#order=text&only=constructor&story=none&article=first&mention=%")
    assert seen()[0] == ["", "all", "importance"] and in_view(page, "article >> nth=0", "#articles")


@pytest.mark.parametrize("size", [(1300, 600), PHONE])
def test_the_keyboard_alone_finds_an_event_and_follows_it(visit, news, size):
    page = visit(news, *size)
    page.press("#tabs [value=events]", "Enter")
    press(page, "/", *"detention", "Enter")
    start = texts(page, "mark.current")
    press(page, "n")
    assert sorted(start + texts(page, "mark.current")) == ["arrested", "détention"]
    assert page.input_value("#search") == "detention"
    press(page, "Escape", "Escape")
    page.press("#tabs [value=stories]", "Enter")
    press(page, "/", "ArrowDown", "Enter", "ArrowDown", "Enter")
    for _ in range(8):
        if page.locator("main [role=button]:focus").count() == 0:
            press(page, "Tab")
    press(page, *["ArrowLeft"] * 6, "Enter")
    assert focused(page).startswith("exploded, event") and "Oman" in page.inner_text("#tip")
    press(page, "n")
    assert focused(page).startswith("blast, event")
    press(page, "Escape", "Escape", "Escape")
    assert page.is_hidden("#tip") and page.locator("#list .row:focus").is_visible()


def test_a_phone_on_its_side_shows_several_rows_of_the_list(visit):
    page = visit(show(NEWS, NEWS).html, *LANDSCAPE)
    page.click("#tabs [value=events]")
    page.click("#list .row")
    page.click("#close")
    pane, row = (page.locator(own).bounding_box() for own in ("#list", "#list .row >> nth=0"))
    assert pane["height"] > max(LANDSCAPE[1] / 2, 2 * row["height"])


def test_who_where_and_when_are_written_out(visit):
    who = "The Federation of Harbour Pilots and Tugboat Crews of the Northern Coast"
    text = f"{who} <struck|s> in Port Alder Container Terminal for the whole of last week."
    roles = {"place": ["Port Alder Container Terminal"], "time": ["the whole of last week"]}
    page = visit(
        show([article("a", "Strike", None, text, participant=[who], **roles)]).html, *PHONE
    )
    page.click("#timeline .row")
    facts = dict(zip(texts(page, "#event dt"), texts(page, "#event dd"), strict=True))
    assert facts["who"].endswith("Northern Coast") and facts["when"].endswith("last week")
    assert facts["where"] == "Port Alder Container Terminal" and "date" not in facts
    clipped = "all => all.filter(own => own.scrollWidth > own.clientWidth).length"
    assert page.locator("#event dd").evaluate_all(clipped) == 0


def test_any_mention_of_many_long_articles_comes_into_view_with_its_row(visit):
    filler = "Words and more words. " * 40 + "\n\n"
    documents = [
        marked(
            f"A <fire|f> <spread|s>. {filler * (n % 5 * 5)}The <blaze|f> ended.",
            f"d{n:03}",
            date=date(2021, 1, 1) + timedelta(n),
        )
        for n in range(120)
    ]
    page = visit(show(documents).html)
    assert page.locator("article").count() == 10
    page.goto(f"{page.url}#story=d000&article=d049&mention=m3")
    for key, position in (("n", 101), ("n", 102), ("p", 101), ("p", 100)):
        press(page, key)
        assert page.inner_text("#position") == f"{position} of 240"
        assert in_view(page, "mark.current", "#articles")
        assert in_view(page, "#event [aria-current]", "#event")
    page.click("#event .more")
    page.click("#event .row >> nth=157")
    assert texts(page, "article:has(mark.current) .source") == ["d078"]
    assert in_view(page, "mark.current", "#articles")
    page.click("#articles .more >> nth=0")
    assert texts(page, ".source") == [f"d{n:03}" for n in range(60, 80)]
    assert page.locator("mark.selected").count() == 40


def test_gold_flags_each_mistake_and_shows_the_chain_that_a_mention_belongs_to(visit):
    gold = marked("<Fire|f> <blaze|f> <raid|r> <flames|f> <fled|r> said. Later talks.")
    gold = gold.replace(annotated=(Span(start=0, end=gold.text.index(" Later")),))
    response = marked("<Fire|1> <blaze|1> <raid|1> <flames|2> fled <said|3>. Later <talks|1>.")
    page = visit(show([response], [gold]).html)
    assert texts(page, ".unlabelled") == [" Later ", "."]
    page.click("article mark")
    assert texts(page, "#gold :is(h3, mark)") == ["Gold adds 1 mention", "flames"]
    flagged = []
    for key in "fffffF":
        press(page, key)
        trigger, _, mistake = focused(page).split(", ")
        flagged.append(f"{trigger}: {mistake}")
    assert flagged == [
        "raid: wrong link",
        "flames: missed link",
        "fled: missed trigger",
        "said: extra trigger",
        "raid: wrong link",
        "said: extra trigger",
    ]
    page.click("#scores >> text=1 wrong link")
    page.click("#list .row:only-child")
    assert texts(page, "mark.current") == ["raid"]
    assert texts(page, "#gold :is(h3, mark)") == ["Gold puts “raid” with 1 mention", "fled"]
    page.click("text=Next flag")
    assert texts(page, "mark.current") == ["raid"]
