"""The evaluation page and the model card of a run with tiny models."""

import shutil

import pytest

from evcoref.config import Params
from evcoref.corpora import jsonl
from evcoref.evaluation.comparison import changed
from evcoref.pipeline.report import report
from evcoref.pipeline.workspace import Corpus, Workspace, read_json
from evcoref.report.plots import Axis
from evcoref.runtime.bundle.manifest import read_manifest
from tests.docs.runner import ROOT, run_page

MARKUP = "<script>alert(1)</script><img src=x.png>"


def page_of(work):
    return (work.report / "evaluation.html").read_text("utf-8")


def with_markup(document):
    return document.replace(
        id=MARKUP + document.id,
        text=document.text.replace(" the ", " <hr>") + ".",
        mentions=tuple(mention.replace(trigger=None) for mention in document.mentions),
    )


@pytest.fixture(scope="module")
def own(trained, tmp_path_factory):
    """The same run as if on a user's corpus, with markup in its ids, texts and model's name."""
    work = Workspace(tmp_path_factory.mktemp("own"), None)
    for folder in ("evaluation", "metrics"):
        shutil.copytree(trained.root / folder, work.root / folder)
    for file in (work.corpus, work.arguments):
        shutil.copy(trained.root / file.name, file)
    for file in (work.arguments, *work.evaluation.glob("*.jsonl")):
        jsonl.write(file, map(with_markup, Corpus.read(file).documents))
    changes = {"encoder.model": f"`\n{MARKUP}", "ingest.sources": [{"format": "jsonl"}]}
    report(Params.model_validate(changed(read_manifest(trained.model).params, changes)), work)
    return work


def test_the_page_gives_the_run_s_scores_beside_the_baseline(trained, visit):
    page = visit(page_of(trained))
    scores = read_json(trained.evaluation / "scores.json")["test"]["encoder"]["collection"]
    expected = [
        scores[system][singletons]["conll"]
        for singletons in ("singletons", "no_singletons")
        for system in ("model", "same_lemma")
    ]
    row = page.locator("#headline tr", has_text="predicted").filter(has_text="collection")
    row = row.filter(has_text="test")
    shown = [float(cell) for cell in row.locator("td:not(.name)").all_text_contents()]
    assert shown == pytest.approx([*expected, scores["triggers"]["f1"]], abs=0.051)


def test_raw_text_leads_and_each_figure_names_the_mentions_that_it_is_measured_on(trained, visit):
    page = visit(page_of(trained))
    assert page.locator("#headline tbody tr").first.inner_text().split()[:2] == [
        "test",
        "predicted",
    ]
    assert "cross-validated" in page.locator("figure").first.inner_text()
    assert "dev; predicted mentions" in page.inner_text("#errors-collection figcaption")
    curve = page.locator("figure:has(polyline) figcaption").first.inner_text()
    assert "dev; mean of gold and predicted mentions" in curve


def test_the_plots_have_every_threshold_and_mark_the_chosen_one_on_the_curve(trained, visit):
    page = visit(page_of(trained))
    count = len(read_json(trained.evaluation / "thresholds.json"))
    plots = page.locator("figure > svg:has(polyline)").all()
    assert len(plots) == 4
    for plot in plots:
        points = plot.locator("polyline").first.get_attribute("points").split()
        x, y = (float(plot.locator("circle").get_attribute(name)) for name in ("cx", "cy"))
        distances = [abs(complex(*map(float, p.split(","))) - complex(x, y)) for p in points]
        assert len(points) == count and min(distances) < 1


def test_every_figure_states_its_conditions_and_that_the_sample_means_nothing(trained, visit):
    page = visit(page_of(trained), width=360)
    captions = page.locator("figure figcaption").all_inner_texts()
    assert len(captions) == page.locator("figure").count() == 13
    for caption in captions:
        for condition in (
            "Sample corpus, model-labelled",
            "mentions",
            "singletons",
            "scope",
            "mean nothing",
        ):
            assert condition in caption
        assert "; test" in caption or "; dev" in caption
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("width", [390, 844])
def test_a_phone_shows_every_column_under_its_heading(trained, visit, width):
    page = visit(page_of(trained), width)
    page.evaluate("document.querySelectorAll('details').forEach(own => own.open = true)")
    hidden = page.locator("th, td").evaluate_all(
        """cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth + 1
            || cell.getBoundingClientRect().right
                > cell.closest('figure').getBoundingClientRect().right)"""
    )
    assert hidden == []
    heading, number = (
        page.locator(f"#headline {part} tr:last-child > :nth-last-child(3)").bounding_box()["x"]
        for part in ("thead", "tbody")
    )
    assert heading == pytest.approx(number, abs=1)


def test_errors_are_called_pairs_and_have_a_total_and_a_commonest_one(trained, visit):
    page = visit(page_of(trained))
    assert "wrong link" not in page.inner_text("main").lower()
    figure = page.locator("#errors-collection")
    total, *by_lemma = (
        [int(cell.replace(",", "")) for cell in row.locator("td").all_text_contents()[:3]]
        for row in figure.locator("tbody:nth-of-type(-n+2) tr:not(.facet)").all()
    )
    assert total == [sum(column) for column in zip(*by_lemma, strict=True)]
    commonest = figure.locator(".commonest").inner_text()
    assert "The commonest mistake is a" in commonest
    assert commonest.endswith(f"of the {total[1] + total[2]:,} mistakes.")


def test_the_argument_states_have_the_numbers_of_scores_json(trained, visit):
    page = visit(page_of(trained))
    scores = read_json(trained.evaluation / "scores.json")["dev"]["encoder"]["collection"]
    for name, score in scores["model"]["pairs"].items():
        row = page.locator("#arguments-collection tr", has_text=f"{name}:")
        shown = [float(cell) for cell in row.locator("td").all_text_contents()]
        assert shown == pytest.approx([score[n] for n in ("recall", "precision", "f1")], abs=0.051)


def test_a_user_s_corpus_is_not_called_the_sample_and_its_markup_stays_text(own, visit):
    page = visit(page_of(own))
    assert "mean nothing" not in page.content() and "JSONL corpus" in page.inner_text("dl")
    assert "labellers not recorded" in page.inner_text("#sources")
    assert page.locator(".example small").first.text_content().startswith(MARKUP)
    assert "<hr>" in "".join(page.locator(".example").all_text_contents())
    assert page.locator("script, img, hr").count() == 0


def test_markup_in_a_model_s_name_stays_text_in_the_card(own):
    import mistune

    card = mistune.html((own.report / "MODEL_CARD.md").read_text("utf-8"))
    assert "&lt;script&gt;" in card and "<script" not in card and "mean nothing" not in card


def test_the_bundle_has_the_card_with_its_scores_and_no_corpus_text(trained):
    card = (trained.model / "MODEL_CARD.md").read_text("utf-8")
    manifest = read_manifest(trained.model)
    assert "MODEL_CARD.md" in manifest.files and "mean nothing" in card
    scores = manifest.scores["test"]["gold"]["document"]
    model, lemma = (scores[system]["singletons"]["conll"] for system in ("model", "same_lemma"))
    assert f"| test | gold | document | counted | {model:.1f} | {lemma:.1f} |" in card
    for document in Corpus.read(trained.corpus).documents:
        assert document.id not in card
        assert not any(document.text[n : n + 30] in card for n in range(len(document.text) - 30))


@pytest.mark.parametrize("page", ["docs/show.md", "docs/report.md"])
def test_the_manual_s_examples_make_pages(trained, tmp_path, page):
    (tmp_path / "artifacts").symlink_to(trained.root)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    run_page(page, tmp_path)
    dev = Corpus.read(trained.corpus)["dev"]
    assert f"<p>{len(dev)} articles" in (tmp_path / "dev.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([0.05, 0.95], [0, 0.2, 0.4, 0.6, 0.8, 1]),
        ([79.3, 91], [75, 80, 85, 90, 95]),
        ([0, 100], [0, 20, 40, 60, 80, 100]),
        ([100, 100], [99.9, 100]),
        ([0], [0, 0.1]),
    ],
)
def test_an_axis_holds_its_values_in_a_few_round_steps(values, ticks):
    assert Axis.around("", values).ticks == ticks
