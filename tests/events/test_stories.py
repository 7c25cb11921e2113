import csv
import io
import json

from evcoref import events_and_stories, list_stories
from evcoref.corpora import write_corpus
from tests.builders.events import article

FILLER = "\n\nThe town is an old one, with narrow streets and a market every week." * 9
NEWS = [
    article(
        "{participant The owner} was <arrested|arrest> {time today}.\n\n"
        "The <blast|blast> was loud.\n\nHis <trial|trial|planned> is in {time May}.",
        "arrest",
        date="2026-03-06",
        title="Mill owner arrested",
    ),
    article(
        "{participant A mill} <exploded|blast> {time Monday}.\n\n"
        f"{{participant Two men}} <died|death>.{FILLER} Few came during the <pandemic|pandemic>.",
        "blast",
        date="2026-03-03",
        title="Two die as a mill explodes | Dorrow Post",
        url="https://example.org/blast",
    ),
    article(
        "Virus <spreads|pandemic>\n\nThe <pandemic|pandemic> is here.", "virus", date="2026-03-01"
    ),
    article("It was a calm day.", "calm"),
]


def members(documents):
    return [[source.document for source in story.articles] for story in list_stories(documents)]


def test_articles_that_share_a_central_event_are_a_story_and_a_passing_mention_is_not():
    assert members(NEWS) == [["blast", "arrest"], ["virus"], ["calm"]]


def test_a_round_up_does_not_join_two_stories():
    round_up = article("A <blast|blast> and a <virus|pandemic>.", "week", date="2026-03-08")
    assert len(members([*NEWS, round_up])) == 3


def test_a_story_has_a_title_dates_sources_and_a_timeline():
    events, (mill, virus, calm) = events_and_stories(NEWS)
    assert (mill.id, mill.title) == ("blast", "Two die as a mill explodes")
    assert mill.dates == ("2026-03-03", "2026-03-06")
    assert mill.articles[0].url == "https://example.org/blast"
    assert [(event.date, event.label) for event in mill.events] == [
        ("2026-03-02", "A mill exploded Monday"),
        (None, "Two men died"),
        ("2026-03-06", "The owner was arrested today"),
        ("2026-05", "His trial is in May"),
    ]
    assert (virus.title, calm.title, calm.dates) == ("Virus spreads", "It was a calm day.", None)
    assert {event.cluster: event.story for event in events}["pandemic"] == "virus"
    assert {event for event in events if event.main} == {*mill.events, *virus.events}


def test_a_story_is_not_named_after_an_article_at_its_edge():
    texts = {
        "March for a ferry": "Many <marched|march>. A <bridge|plan> is <disputed|row>.",
        "Bridge opens": "It <opened|open> after a <vote|vote>."
        + FILLER
        + " A <plan|plan>, a <row|row>.",
        "Crowds on new bridge": "It <opened|open> after a <vote|vote>.",
    }
    reports = [
        article(text, title, title=title, date=f"2026-03-0{day}")
        for day, (title, text) in enumerate(texts.items(), 1)
    ]
    [story] = list_stories(reports)
    assert story.title == "Bridge opens"


def test_news_ranks_above_a_series_that_reports_no_recent_day():
    text = "The <tour|tour> goes on, with a <talk|talk> in {time March}."
    series = [article(text, f"part {n}", date=f"2026-03-0{n}") for n in (1, 2)]
    news = article("A mill <exploded> {time yesterday}.", "news", date="2026-03-03")
    assert members([*series, news]) == [["news"], ["part 1", "part 2"]]


def test_a_timeline_does_not_open_on_background_or_a_bare_year():
    lines = [
        "{participant The mill} <exploded> {time Monday}.",
        "It was <sold> in {time 2011}.",
        "It was <inspected> in {time 2026}.",
    ]
    [story] = list_stories([article("\n\n".join(lines), date="2026-03-03")])
    assert [event.date for event in story.events] == ["2026-03-02", "2026"]


def test_stories_from_articles_that_share_nothing_come_with_a_warning(caplog):
    list_stories(NEWS)
    assert not caplog.text
    list_stories([article("A <blast>.", "a"), article("A <blast>.", "b")])
    assert "collection scope" in caplog.text


def test_neither_ids_nor_order_decide_anything():
    def told(documents):
        events, stories = events_and_stories(documents)
        lines = [(e.label, e.date, e.importance, e.main, e.participants) for e in events]
        return lines, [(story.title, [e.label for e in story.events]) for story in stories]

    renamed = [
        document.replace(id=str(n), mentions=document.mentions[::-1])
        for n, document in enumerate(reversed(NEWS))
    ]
    assert told(renamed) == told(NEWS)


def test_stories_and_main_events_are_written_as_lines_and_as_rows():
    def rows(name):
        return list(csv.DictReader(io.StringIO("".join(write_corpus(name, NEWS))[1:])))

    assert json.loads(next(write_corpus("stories", NEWS)))["articles"][1]["date"] == "2026-03-06"
    mill = rows("stories-csv")[0]
    assert mill["timeline"].startswith("2026-03-02: A mill exploded Monday | Two men died | ")
    assert (mill["document_count"], mill["source_dates"]) == ("2", "2026-03-03 | 2026-03-06")
    assert mill["source_urls"] == "https://example.org/blast |"

    crowded = [article("\n\n".join(f"Ship {n} <sank>." for n in range(9)))]
    assert len(list(write_corpus("main-events", crowded))) == 5
    assert len(list(write_corpus("main-events-csv", crowded))) == len(["BOM", "header"]) + 5
