import shutil
from pathlib import Path

import pytest

from evcoref.corpora import SAMPLE, kbp, read_corpus
from evcoref.errors import InputError
from evcoref.schema.document import Document
from tests.builders.ldc import E02, E29, E54, E68, write_releases

TEXT = "R&D lab hit\n\nRebels attacked Kabul on Monday. The raid <so they say> killed two."
SPLITS = ["train"] * 16 + ["dev"] * 4 + ["test"] * 2


def span(words, **fields):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words), **fields}


def article(number, split):
    roles = {"Rebels": "participant", "Kabul": "place", "Monday": "time"}
    arguments = [span(words, role=role) for words, role in roles.items()]
    mentions = [
        span("attacked", id="a", cluster="e1", type="attack", arguments=arguments),
        span("raid", id="b", cluster="e1", type="attack"),
        span("killed", id="c", type="die"),
    ]
    return Document(id=f"d{number}", text=TEXT, split=split, mentions=mentions)


@pytest.fixture
def root(tmp_path):
    write_releases(tmp_path, [article(*pair) for pair in enumerate(SPLITS)])
    return tmp_path


def read(*paths, dev_ids=Path("dev_ids.txt")):
    return {document.id: document for document in kbp.read(paths, dev_ids=dev_ids)}


def test_every_release_is_read_with_the_listed_split(root):
    documents = read(root)
    assert [documents[f"d{n}"].split for n in range(len(documents))] == SPLITS
    for document in documents.values():
        assert document.text.replace("poster\n\n", "") == TEXT
        assert [(m.trigger, m.cluster) for m in document.mentions] == [
            ("attacked", f"{document.id}:h-0"),
            ("raid", f"{document.id}:h-0"),
            ("killed", f"{document.id}:h-1"),
        ]
    first = documents["d0"]
    assert [(first.text[a.start : a.end], a.role) for a in first.mentions[0].arguments] == [
        ("Rebels", "agent"),
        ("Kabul", "place"),
        ("Monday", "time"),
    ]


def test_the_sample_corpus_survives_the_trip_through_the_releases(tmp_path):
    sample = list(read_corpus("markup", [SAMPLE]))
    write_releases(tmp_path, sample)
    documents = read(tmp_path)
    assert {d.id: d.split for d in documents.values()} == {d.id: d.split for d in sample}
    for original in sample:
        assert {m.id: m.trigger.split() for m in documents[original.id].mentions} == {
            m.id: m.text_in(original.text).split() for m in original.mentions
        }


def test_sizes_other_than_the_papers_are_reported(root, caplog):
    read(root)
    assert "16, 4 and 2 documents; the paper has 735, 82 and 167" in caplog.text


def test_the_papers_sizes_give_no_warning(tmp_path, caplog):
    splits = ["train"] * 735 + ["dev"] * 82 + ["test"] * 167
    write_releases(tmp_path, [Document(id=n, text="A", split=s) for n, s in enumerate(splits)])
    assert next(kbp.read([tmp_path], dev_ids=Path("dev_ids.txt"))).text == "A"
    assert caplog.text == ""


def test_without_dev_ids_the_same_tenth_is_held_out_wherever_the_files_lie(root, caplog):
    write_releases(root / "other", [article(*pair) for pair in enumerate(SPLITS)][::-1])
    here, there = (
        {name for name, d in read(folder, dev_ids=None).items() if d.split == "dev"}
        for folder in (root, root / "other")
    )
    assert here == there
    assert len(here) == 2
    assert not here & {"d20", "d21"}
    assert "not the paper's split" in caplog.text


def test_dev_ids_may_be_saved_on_windows_and_lie_elsewhere(root, tmp_path_factory):
    file = tmp_path_factory.mktemp("lists") / "ids.txt"
    file.write_bytes("\ufeffd3 \r\n\r\nd5\r\nd3".encode())
    assert {n for n, d in read(root, dev_ids=file).items() if d.split == "dev"} == {"d3", "d5"}


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("d1\n\nd99\n", r":3: dev id 'd99' is in no release \(1 of 2"),
        ("d21\n", ":1: dev id 'd21' is a test document"),
        ("\n", ": lists no document"),
    ],
)
def test_a_dev_id_that_is_no_training_document_is_named(root, listed, message):
    (root / "dev_ids.txt").write_text(listed)
    with pytest.raises(InputError, match=rf"dev_ids\.txt{message}"):
        read(root)


def test_a_missing_dev_list_is_named_where_it_was_looked_for(root):
    with pytest.raises(InputError, match=f"{root}/ids.txt: No such file"):
        read(root, dev_ids=Path("ids.txt"))


def test_releases_may_be_wrapped_in_a_folder_or_named_one_by_one(root):
    expected = read(root)
    release = (root / E29).parent
    assert read(*root.glob("LDC*"), dev_ids=root / "dev_ids.txt") == expected
    (root / "LDC2015E29").mkdir()
    release.rename(root / "LDC2015E29" / release.name)
    assert read(root) == expected


def test_all_missing_releases_are_named_at_once(root):
    for release in (E68, E54):
        shutil.rmtree((root / release).parent)
    (root / "LDC2017E54.tgz").touch()
    with pytest.raises(InputError, match="Expected LDC2015E68/data/ere and LDC2017E54/data/eng"):
        read(root)


def test_a_missing_part_of_a_release_is_named(root):
    shutil.rmtree(root / E02 / "2016")
    with pytest.raises(InputError, match="LDC2017E02: expected the folder data/2016/eval/eng/nw"):
        read(root)


def test_two_versions_of_a_release_are_named(root):
    (root / "LDC2015E29_V1/data").mkdir(parents=True)
    with pytest.raises(InputError, match=r"_V2 and .*_V1 are both LDC2015E29"):
        read(root)


def test_a_file_is_no_corpus_folder(root):
    with pytest.raises(InputError, match="not a folder"):
        read(root / "dev_ids.txt")


def test_a_missing_source_is_named(root):
    (root / E68 / "source/d1.cmp.txt").unlink()
    with pytest.raises(InputError, match=r"d1\.rich_ere\.xml: its source is missing"):
        read(root)


def test_an_altered_source_is_named_with_the_trigger_that_was_expected(root):
    source = root / E54 / "eng/nw/source/d20.xml"
    source.write_text("\n" + source.read_text())
    with pytest.raises(InputError, match=r"d20\.rich_ere\.xml: event_mention a: expected 'attack"):
        read(root)


def test_a_document_in_two_releases_is_read_once_and_never_trains_if_it_is_tested(root, caplog):
    shutil.copy(root / E54 / "eng/nw/ere/d20.rich_ere.xml", root / E68 / "ere")
    shutil.copy(root / E54 / "eng/nw/source/d20.xml", root / E68 / "source")
    documents = list(kbp.read([root], dev_ids=Path("dev_ids.txt")))
    assert [d.split for d in documents if d.id == "d20"] == ["test"]
    [warning] = [message for message in caplog.messages if "'d20' occurs twice" in message]
    assert warning.index("LDC2017E54") < warning.index("LDC2015E68")


def test_quotes_count_as_annotated_in_2015_but_not_in_2017(root):
    for source in (root / E68 / "source/d1.cmp.txt", root / E54 / "eng/df/source/d21.xml"):
        source.write_text(source.read_text() + "<quote>An old war.</quote>")
    documents = read(root)
    assert documents["d1"].annotated is None
    [region] = documents["d21"].annotated
    assert documents["d21"].text[region.end :] == "An old war."
