import json
import random
import shutil
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from evcoref import Document, Mention, Resolver
from evcoref.errors import BundleError, InputError
from evcoref.judges.judging import uncertain
from evcoref.linking.clustering import Links
from evcoref.runtime import limits
from evcoref.runtime.backend import Backend
from evcoref.runtime.bundle.manifest import LinkSettings
from tests.builders.documents import chains_of, marked, span_of
from tests.builders.models import sample_documents

TEST = [document for document in sample_documents() if document.split == "test"]
SCOPES = ["document", "collection"]


@pytest.fixture(scope="module")
def resolver(bundle):
    return Resolver.load(bundle)


def test_raw_text_gets_triggers_types_arguments_and_chains(resolver):
    known = [document for document in sample_documents() if document.split == "train"]
    found = resolver.resolve([document.text for document in known])
    gold, ours = (
        {(d.text, m.start, m.end) for d in ds for m in d.mentions} for ds in (known, found)
    )
    assert len(gold & ours) > 0.5 * max(len(gold), len(ours))
    mentions = [mention for document in found for mention in document.mentions]
    assert all(mention.type and mention.cluster for mention in mentions)
    assert any(mention.arguments for mention in mentions)
    assert len(chains_of(found)) < len(mentions)


@pytest.mark.parametrize("scope", SCOPES)
def test_ids_order_and_given_labels_play_no_part(resolver, scope):
    rng = random.Random(0)
    disguised = [
        document.replace(
            id=f"x{n}",
            mentions=tuple(
                Mention(id=f"y{k}", start=m.start, end=m.end, pieces=m.pieces, cluster="same")
                for k, m in enumerate(rng.sample(document.mentions, len(document.mentions)))
            ),
        )
        for n, document in enumerate(rng.sample(TEST, len(TEST)))
    ]
    assert chains_of(resolver.resolve(disguised, scope)) == chains_of(resolver.resolve(TEST, scope))


def test_only_collection_scope_links_documents(resolver):
    spread = {
        scope: max(len({text for text, *_ in c}) for c in chains_of(resolver.resolve(TEST, scope)))
        for scope in SCOPES
    }
    assert spread["document"] == 1 < spread["collection"]


@pytest.mark.parametrize("scope", SCOPES)
def test_a_higher_threshold_only_splits_chains(resolver, scope):
    own = resolver.linking[scope].threshold
    levels = [chains_of(resolver.resolve(TEST, scope, threshold=t)) for t in (0, own, 1)]
    for lower, higher in pairwise(levels):
        assert len(lower) < len(higher)
        assert all(any(chain <= longer for longer in lower) for chain in higher)
    assert max(map(len, levels[-1])) == 1
    assert chains_of(resolver.resolve(TEST, scope)) == levels[1]
    assert chains_of(resolver.stream(TEST, scope, threshold=np.float32(1))) == levels[-1]


@pytest.mark.parametrize("threshold", [-0.1, 80, float("nan"), "0.5", True])
def test_a_threshold_that_is_no_number_from_0_to_1_is_refused(resolver, threshold):
    with pytest.raises(InputError, match="threshold must be a number from 0 to 1"):
        resolver.resolve(["Fire"], threshold=threshold)


def test_a_documents_result_does_not_depend_on_the_others(resolver):
    assert resolver.resolve(TEST[3]) == resolver.resolve(TEST)[3:4]


def test_given_mentions_and_the_users_fields_come_back_as_given(resolver):
    text = "Dr. J. Smith resigned. He quit the U.S. Senate."
    spans = [span_of(text, p) for p in ("quit", "resigned", "resigned", "sign", "ed. He", " ")]
    mentions = [{"id": n, "note": None, **span} for n, span in enumerate(spans)]
    mentions[0] |= {"type": "mine", "arguments": [{"role": "agent", **span_of(text, "He")}]}
    [found] = resolver.resolve([{"id": 7, "text": text, "mentions": mentions, "url": ["u"]}])
    out = json.loads(found.to_json())
    assert (out["id"], out["url"]) == ("7", ["u"])
    for given, back in zip(mentions, out["mentions"], strict=True):
        assert back.items() >= (given | {"id": str(given["id"])}).items()
        assert back["cluster"]


@pytest.mark.parametrize("scope", SCOPES)
def test_odd_texts_come_back_with_spans_that_match(resolver, scope):
    texts = ["", " ", "Fire", "\u200b", "🔥 Zoë's cafe\u0301 fire.\r\nThe\u00a0fire 火灾 spread."]
    found = resolver.resolve(texts, scope)
    assert [document.text for document in found] == texts
    assert found[0].mentions == found[1].mentions == ()
    assert all(m.trigger == m.text_in(d.text) for d in found for m in d.mentions)
    assert resolver.resolve([], scope) == []


def test_a_mention_in_text_without_tokens_is_kept(resolver):
    [found] = resolver.resolve(marked("< > <\u200b>"))
    assert [mention.id for mention in found.mentions] == ["m1", "m2"]


def test_an_event_at_the_start_and_end_of_a_very_long_document_is_compared(resolver):
    line = "A <fire> destroyed the mill in Alden."
    clause = "and then, so the neighbours and their old friends tell us at great length, "
    endless = f"{clause}all of them once more <met> " * 2000
    document = marked(f"{line}\n\n{endless}\n\n{line}", language="en")
    assert len(document.text) > 200_000
    [group] = resolver.linker.score(list(resolver.read([document])), "document")
    assert [0, 2001] in group.links.pairs.tolist()
    assert len(group.links.pairs) <= 64 * 2002
    [found] = resolver.resolve(document)
    assert [m.id for m in found.mentions] == [m.id for m in document.mentions]


def test_the_judge_gets_no_sure_pairs_and_first_those_on_which_most_depends():
    # Mentions 0 and 1 have only each other. 2 and 3 have a sure link with 4.
    pairs = np.array([[0, 1], [2, 3], [2, 4], [3, 4], [0, 4]])
    links = Links(5, pairs, np.float32([0.3, 0.5, 0.99, 0.98, 0.01]))
    assert uncertain(links, budget=0.2).tolist() == [0]
    assert uncertain(links, budget=9).tolist() == [0, 1]


class Counting(Backend):
    def __init__(self, backend):
        self.backend, self.judged = backend, 0

    def run(self, graph, arrays):
        self.judged += len(arrays["input_ids"]) if graph == "judge" else 0
        return self.backend.run(graph, arrays)


@pytest.mark.parametrize(
    ("linking", "judged"),
    [
        ({"judged": "all", "judge_weight": 1}, 6),
        ({"budget": 0.25, "judge_weight": 0.5}, 1),
        ({"budget": 0.5, "judge_weight": 0}, 0),
    ],
)
def test_the_judge_keeps_to_its_budget(bundle, resolver, linking, judged):
    counting = Counting(resolver.backend)
    other = Resolver.load(bundle, backend=counting)
    other.linking = {"document": LinkSettings(threshold=0.5, **linking)}
    other.resolve(marked("A <fire> began. The <blaze> grew. The <fire> <killed> two."))
    assert counting.judged == judged


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"id": "a"}, r"documents\[0\]: text: Field required"),
        ({"id": "a", "text": "x", "mentions": [{"id": "m", "start": 0, "end": 2}]}, "outside"),
        (Document(id="a", text="x", mentions=[Mention(id="m", start=1, end=1)]), "empty"),
        ({"id": "a", "text": "Feuer", "language": "de"}, "trained for en, nl"),
        ("x" * (limits.DOCUMENT_CHARACTERS + 1), "the limit is 500,000"),
        (marked(f"<{'x' * 2001}>"), "the limit is 2,000"),
    ],
    ids=["no text", "outside", "empty", "language", "long text", "long mention"],
)
def test_a_bad_document_is_refused_with_its_cause(resolver, document, message):
    with pytest.raises(InputError, match=message):
        resolver.resolve([document])


def test_a_repeated_id_or_an_unknown_scope_is_refused(resolver):
    with pytest.raises(InputError, match="already used"):
        resolver.resolve([TEST[0], TEST[0]])
    with pytest.raises(InputError, match="unknown scope"):
        resolver.resolve(["Fire"], "corpus")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "no such model folder"),
        (lambda folder: (folder / "manifest.json").unlink(), "not a model folder"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "manifest.json").write_text('{"format": 999}'), "Upgrade"),
        (lambda folder: (folder / "judge/spec.json").unlink(), "partial: judge/spec.json"),
        (lambda folder: (folder / "fp32/pairs.onnx").write_bytes(b""), "truncated or altered"),
    ],
)
def test_a_damaged_bundle_is_refused(bundle, tmp_path, damage, message):
    damage(shutil.copytree(bundle, tmp_path / "model"))
    with pytest.raises(BundleError, match=message):
        Resolver.load(tmp_path / "model", "fp32")


def test_resolving_imports_no_pytorch(bundle):
    code = (
        "import sys, evcoref; evcoref.Resolver.load(sys.argv[1]).resolve(['A fire. A fire.']);"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, bundle]).returncode == 0
