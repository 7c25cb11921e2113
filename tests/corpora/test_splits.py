from collections import Counter

import pytest

from evcoref.corpora.split_names import splits_in_folder
from evcoref.corpora.splits import with_splits
from tests.builders.documents import marked


def story(name, size=1, **fields):
    return [
        marked(f"<fire|{name}> <it|{name}> {name} {n}", f"{name}/{n}", **fields)
        for n in range(size)
    ]


def stories(count, size=1, **fields):
    return [d for n in range(count) for d in story(f"{size}{fields}{n}", size, **fields)]


def splits(documents):
    return [document.split for document in with_splits(documents)]


def test_missing_splits_are_filled_by_story_whatever_the_order():
    documents = stories(1000, size=2)
    found = splits(documents)
    assert Counter(found) == pytest.approx({"train": 1600, "dev": 200, "test": 200}, abs=60)
    assert found[::2] == found[1::2]
    assert splits(documents[::-1]) == found[::-1]


@pytest.mark.parametrize("rest", [None, "train"])
def test_a_test_split_is_left_as_it_is_and_dev_comes_from_the_rest(rest):
    found = splits(stories(3, split="test") + stories(10, split=rest))
    assert (found[:3], set(found[3:])) == (["test"] * 3, {"train", "dev"})


def test_new_stories_leave_the_old_splits_as_they_were():
    documents = stories(300, size=2)
    assert splits(documents)[:200] == splits(documents[:200])


def test_the_largest_story_and_documents_without_links_train():
    unlinked = [marked(f"<fire|own{n}>", str(n)) for n in range(20)]
    found = splits(story("large", 9) + unlinked + stories(2))
    assert (set(found[:-2]), set(found[-2:])) == ({"train"}, {"dev", "test"})


def test_dev_and_test_get_chains_across_documents_however_rare_those_are():
    assert set(splits(stories(3, size=2) + stories(60))[:6]) == {"train", "dev", "test"}


@pytest.mark.parametrize(
    ("names", "found"),
    [
        ("README.md test.jsonl train.jsonl", ["test", "train"]),
        ("flood.jsonl test-flight.jsonl train-crash.jsonl", []),
        ("training-data.jsonl", []),
    ],
)
def test_names_give_splits_only_if_the_whole_folder_is_named_so(tmp_path, names, found):
    for name in names.split():
        (tmp_path / name).touch()
    assert list(splits_in_folder(tmp_path).values()) == found
