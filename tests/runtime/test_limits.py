import pytest

from evcoref import Resolver
from evcoref.encoder import states, triggers
from evcoref.errors import InputError
from evcoref.runtime import limits
from evcoref.schema.document import Document, Mention
from tests.builders.documents import word_vocabulary
from tests.builders.mixed_articles import ITALIAN

TEXT = "A bomb exploded in Kabul. The blast killed two."


def spanning(text, copies=1):
    mentions = [Mention(id=str(n), start=0, end=len(text)) for n in range(copies)]
    return Document(id="a", text=text, mentions=mentions)


def test_markup_inside_a_mention_does_not_count():
    document = spanning(f'kondigt <a href="{"x" * 3000}">het</a> aan')
    assert limits.check_size(document) is document


def test_many_wide_mentions_are_refused():
    with pytest.raises(InputError, match="6,000,000 characters in mentions"):
        limits.check_size(spanning("word " * 400, copies=3000))


def test_a_text_with_a_token_a_character_is_refused():
    with pytest.raises(InputError, match="400,000 tokens"):
        limits.check_tokens(Document(id="a", text="1," * 200_000), word_vocabulary("1,"))


def test_a_result_with_too_many_mentions_is_refused_and_not_cut_short(bundle, monkeypatch):
    resolver = Resolver.load(bundle)
    count = len(resolver.resolve(TEXT)[0].mentions)
    for module in (limits, triggers):
        monkeypatch.setattr(module, "DOCUMENT_MENTIONS", count)
    faults = []
    [result] = resolver.resolve([f"{TEXT} " * 5, TEXT], on_error=faults.append)
    assert result.id == "1"
    assert f"'0' mentions events more than {count} times" in str(faults[0])


def test_a_model_that_judges_every_pair_takes_fewer_mentions(bundle):
    resolver = Resolver.load(bundle)
    every_pair = resolver.linking["document"].model_copy(update={"judged": "all"})
    resolver.linking = {"document": every_pair}
    with pytest.raises(InputError, match="1,501 mentions for a model that judges every pair"):
        resolver.resolve(spanning("Fire", copies=1501))


def test_every_fault_is_named_when_a_call_is_refused(bundle):
    with pytest.raises(InputError, match=r"'0' reads as it.*\n.*'2' has 1,000,001 characters"):
        Resolver.load(bundle).resolve([ITALIAN, TEXT, "a" * 1_000_001])


def test_states_that_wait_on_disk_give_the_same_result(bundle, monkeypatch):
    resolver = Resolver.load(bundle)
    in_memory = resolver.resolve(f"{TEXT} " * 20)
    monkeypatch.setattr(states, "MOST_BYTES_IN_MEMORY", 0)
    assert isinstance(states.zero_states(2, 3), states.StatesOnDisk)
    assert resolver.resolve(f"{TEXT} " * 20) == in_memory and in_memory[0].mentions
