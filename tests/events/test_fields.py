import pytest

from evcoref import list_events
from tests.builders.events import article

TUESDAY = "2026-03-03"


def event(*sentences, **fields):
    """The chain `e` of one article, which has a paragraph for each sentence."""
    events = list_events([article("\n\n".join(sentences), **fields)])
    return next(event for event in events if event.cluster == "e")


def test_variants_of_a_name_are_one_participant_but_her_son_is_another():
    found = event(
        "{participant Quill} <quit|e>.",
        "{participant Mayor Ada Quill} <quit|e>.",
        "{participant Quill} <quit|e> with {participant Ada Quill's son}.",
    )
    assert found.participants == ("Mayor Ada Quill", "Ada Quill's son")


def test_pronouns_and_prepositions_are_no_arguments():
    found = event(
        "{participant They} <left|e> {participant the US} {place in} a hurry.",
        "{participant I} <left|e> {place in Dorrow near} the river {time on Monday}.",
    )
    assert (found.participants, found.places) == (("the US",), ("Dorrow",))
    assert found.times == ("Monday",)
    dutch = event("{participant Hij} <vertrok|e> {place er} met {participant Bo}.", language="nl")
    assert (dutch.participants, dutch.places) == (("Bo",), ())


def test_a_participant_that_is_cut_short_is_completed_and_names_come_first():
    found = event(
        *["{participant Ada Quill} <quit|e>."] * 2,
        "Former Governor of {participant New Dorrow Ada Quill} <quit|e>.",
    )
    assert found.participants == ("Ada Quill",)
    for sentence, participants in {
        "The Senator from {participant Orm Bo Vos} <quit|e>.": ("The Senator from Orm Bo Vos",),
        "The {participant state} of Orm <voted|e>.": ("state of Orm",),
        "The {participant sons} of Ormish nobles <voted|e>.": ("sons",),
        "It <hurt|e> {participant at least six}.": ("at least six",),
        "{participant a letter} <reached|e> {participant Bo}.": ("Bo", "a letter"),
    }.items():
        assert event(sentence).participants == participants


def test_an_event_lists_only_its_commonest_few():
    often = ["It <fell|e> in {place Ede}."] * 6
    assert event(*often, "It <fell|e> in {place Orm}.").places == ("Ede",)
    assert len(event(*(f"{{participant P{n}}} <fell|e>." for n in range(9))).participants) == 5


def test_markup_is_kept_out_of_arguments_and_labels():
    found = event("{participant Vos &amp; Zoon} <sued|e> {participant O&#39;Hare}.")
    assert (found.participants, found.label) == (("Vos & Zoon", "O'Hare"), "Vos & Zoon sued O'Hare")


@pytest.mark.parametrize(
    ("sentences", "date"),
    [
        (["They <met|e> {time Friday}."], "2026-02-27"),
        (["They will <meet|e> {time Friday}."], "2026-03-06"),
        (["The <talks|e|planned> are on {time Friday}."], "2026-03-06"),
        (["They were due to <meet|e|planned> on {time Friday}."], "2026-02-27"),
        (["They <met|e> in {time October} 2016."], "2016-10"),
        (["They <met|e> {time Monday}.", "They <met|e> in {time March}."], "2026-03-02"),
        (["They <met|e> {time Monday}.", "They <met|e> {time Sunday}."], "2026-03"),
        (["It <fell|e> {time Monday}."] * 2 + ["It <fell|e> {time Sunday}."], "2026-03-02"),
        (["They <met|e> in {time 2016}.", "They <met|e> in {time 2019}."], None),
        (["They <met|e>."], None),
        (["The worst <flood|e> since {time 2016}."], None),
        (['"We <met|e> {time today}," she said.'], None),
        (["She fell ill {time Monday} after <swimming|e>."], None),
    ],
)
def test_the_date_is_what_the_mentions_agree_on(sentences, date):
    assert event(*sentences, date=TUESDAY).date == date


def test_a_weekday_is_counted_from_its_own_article_and_an_undated_one_has_no_say():
    articles = [
        article("A mill <exploded|e> {time yesterday}.", "a", date=TUESDAY),
        article("{time Monday}'s <blast|e> was loud.", "b", date="6 March 2026"),
        article("It <exploded|e> {time Friday}.", "c"),
    ]
    assert list_events(articles)[0].date == "2026-03-02"
    assert list_events(articles[2:])[0].date is None


def test_the_latest_article_decides_the_status():
    plan = article("A <vote|e|planned> nears. The <vote|e|planned> counts.", "a", date=TUESDAY)
    report = article("They <voted|e|happened>.", "b", date="2026-03-06")
    assert list_events([report, plan])[0].status == "happened"
    assert event("They <voted|e>.").status is None


@pytest.mark.parametrize(
    ("sentence", "label"),
    [
        ("{participant The mayor} did not <resign|e>.", "The mayor did not resign"),
        (
            "Yesterday, {participant Ada Quill} (54), the mayor, <resigned|e> in {place Dorrow}.",
            "Ada Quill, the mayor, resigned in Dorrow",
        ),
        (
            "Officials of the regional rescue service said {participant a crowded ferry} <sank|e> "
            "off {place the island of Orm}, according to a statement on the radio.",
            "A crowded ferry sank off the island of Orm",
        ),
        (
            "{participant The storm} tore the roofs off a great many houses and barns along the "
            "whole of the northern coast, and <flooded|e> {participant the harbour of Ede}.",
            "The storm … flooded the harbour of Ede",
        ),
        (
            "{participant Ada Quill}, <speaking|e> on the radio, defended the plan for a bridge.",
            "Ada Quill, speaking on the radio, defended the plan for a bridge",
        ),
        (
            "Shops <closed> for two days during the 2026 Dorrow <election|e>.",
            "The 2026 Dorrow election",
        ),
        ("Two men <died> in the <crash|e>.", "Two men died in the crash"),
    ],
)
def test_a_label_is_the_part_of_the_sentence_that_tells_the_event(sentence, label):
    assert event(sentence).label == label


def test_a_label_does_not_contradict_the_date_beside_it():
    found = event(
        "{participant The ferry} <sank|e> {time Sunday}.",
        "Divers reached {participant the ferry} on Tuesday where it <sank|e>.",
        *["{participant The ferry} <sank|e> {time Monday}."] * 2,
        date=TUESDAY,
    )
    assert (found.date, found.label) == ("2026-03-02", "The ferry sank Monday")


def test_a_label_of_endless_text_is_one_short_line_with_the_trigger():
    label = event("word " * 500 + "<sank|e>" + " word" * 500).label
    assert len(label) < 140 and label.startswith("… ") and label.endswith(" …") and "sank" in label


def test_the_headline_and_lead_rank_first_and_saying_sinks():
    text = (
        "Police <said|said> a mill <exploded|blast>, and neighbours <think|think> it unsafe.\n\n"
        "They <said|said> so. They <said|said> so again. The mill was <sold|sale> once."
    )
    titled = list_events([article(text, title="Mill sold")])
    assert [e.cluster for e in list_events([article(text)])] == ["blast", "sale", "said", "think"]
    assert titled[0].cluster == "sale"
    assert [e.cluster for e in titled if e.main] == ["sale", "blast"]
