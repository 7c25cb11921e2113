import pytest

from evcoref.corpora import read_corpus
from evcoref.errors import ConfigError, InputError

EVENT = "#T_SP=webanno.custom.Event|kind|eventId"
ENTITY = "#T_SP=webanno.custom.Entity|"
SAME = "#T_RL=webanno.custom.Sameevent|label|BT_webanno.custom.Event"
CHAIN = "#T_CH=webanno.custom.CorefLink|referenceRelation|referenceType"
PART = "#T_SP=webanno.custom.Part|location"


def write(folder, name, layers, *rows):
    """One sentence of the words a, b, c, ... Each row is its cells with spaces between."""
    words = "abcdefgh"[: len(rows)]
    lines = ["#FORMAT=WebAnno TSV 3.3", *layers, "", "", f"#Text={' '.join(words)}"]
    for n, (word, row) in enumerate(zip(words, rows, strict=True)):
        lines.append("\t".join([f"1-{n + 1}", f"{2 * n}-{2 * n + 1}", word, *row.split()]))
    (folder / f"{name}.tsv").write_text("\n".join(lines))


def read(folder, **options):
    return list(read_corpus("webanno", [folder], options))


def clusters(folder, **options):
    return [[m.cluster for m in document.mentions] for document in read(folder, **options)]


@pytest.fixture
def linked(tmp_path):
    write(tmp_path, "x", [EVENT, SAME], "k E1 _ _", "k * same 1-1", "k * part 1-2", "k * _ _")
    write(tmp_path, "y", [EVENT], "k *", "k E1")
    return tmp_path


def test_an_id_joins_chains_across_files_that_need_not_all_declare_the_link_layer(linked):
    assert clusters(linked, coreference_layer="Sameevent", id_feature="eventId") == [
        ["E1", "E1", "E1", "x/m4"],
        ["y/m1", "E1"],
    ]


def test_ids_work_without_a_coreference_layer(linked):
    assert clusters(linked, coreference_layer="", id_feature="eventId")[0][:2] == ["E1", "x/m2"]


def test_without_links_or_ids_mentions_have_no_cluster(linked):
    assert clusters(linked, coreference_layer="") == [[None] * 4, [None] * 2]


def test_a_label_keeps_one_kind_of_relation(linked):
    assert clusters(linked, relation_label="same")[0] == ["x/m1", "x/m1", "x/m3", "x/m4"]


def test_a_guessed_relation_layer_and_mixed_labels_are_reported(linked, caplog):
    assert clusters(linked)[0] == ["x/m1", "x/m1", "x/m1", "x/m4"]
    assert "relations of Sameevent as coreference" in caplog.text
    assert "part, same all count" in caplog.text


@pytest.mark.parametrize("name", ["Sameevent", "webanno.custom.Sameevent", "Same event"])
def test_names_can_be_short_full_or_as_the_tool_shows_them(linked, name):
    [x, _] = read(linked, coreference_layer=name, type_feature="webanno.custom.Event:kind")
    assert (x.mentions[1].cluster, x.mentions[1].type) == ("x/m1", "k")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"event_layer": "Evnt"}, r"'Evnt'.*custom.Event \(span\), .*Sameevent \(relation\)"),
        ({"coreference_layer": "Event"}, "no chain or relation layer 'Event'"),
        ({"structure_layer": "Part"}, "`structure_layer`.*'Part'.*Sameevent"),
        ({"id_feature": "id"}, "'id'. Choose from: kind, eventId"),
        ({"argument_feature": "kind"}, "`argument_feature`.*Choose from: none"),
        ({"relation_label": "identity"}, "labels are: part, same"),
        ({"location_feature": "where"}, "Set `structure_layer`"),
    ],
)
def test_a_name_that_is_not_in_the_export_lists_those_that_are(linked, options, message):
    with pytest.raises(InputError, match=f"{linked.name}: .*{message}"):
        read(linked, **options)


@pytest.mark.parametrize(
    ("layers", "row", "options", "message"),
    [
        ([EVENT, ENTITY], "k * *", {}, "`event_layer` to one of: .*Event .*Entity"),
        ([CHAIN, CHAIN.replace("Coref", "Who")], "*->1-1 *[1] *->2-1 *[2]", {}, "Coref.*Who"),
        ([ENTITY, "#T_SP=my.Entity|"], "* *", {"event_layer": "Entity"}, "in full: .*my.Entity"),
        ([], "", {}, "nothing is annotated"),
    ],
)
def test_an_unclear_choice_of_layer_is_left_to_the_user(tmp_path, layers, row, options, message):
    write(tmp_path, "x", layers, row)
    with pytest.raises(InputError, match=message):
        read(tmp_path, **options)


def test_documents_with_nothing_in_the_event_layer_are_reported(linked, caplog):
    write(linked, "z", [CHAIN], "*->1-1 *[1]")
    assert clusters(linked) == [[], [], ["z/m1"]]
    assert "2 of 3 documents" in caplog.text


def test_links_between_spans_of_another_layer_are_refused(tmp_path):
    write(tmp_path, "x", [EVENT, ENTITY, SAME], "k * * _ _", "k * _ same 1-1")
    with pytest.raises(InputError, match="Sameevent joins Event, not Entity"):
        read(tmp_path, event_layer="Entity", coreference_layer="Sameevent")


def test_linked_events_with_different_ids_are_refused(tmp_path):
    write(tmp_path, "x", [EVENT, SAME], "k E1 _ _", "k E2 same 1-1")
    with pytest.raises(InputError, match=r"x.tsv:8: .*'E2' is linked to one with 'E1'"):
        read(tmp_path, id_feature="eventId")


def test_a_chain_layer_links_the_events_on_its_spans(tmp_path, caplog):
    write(tmp_path, "x", [EVENT, CHAIN], "k * *->1-1 *[1]", "l * _ _", "_ _ *->1-2 *[1]")
    write(tmp_path, "y", [EVENT, CHAIN], "k * *->1-1 *[1]", "k E1 *->1-2 *[1]")
    options = {"event_layer": "Event", "coreference_layer": "Coref", "id_feature": "eventId"}
    assert clusters(tmp_path, **options) == [["x/m1", "x/m2", "x/m1"], ["E1", "E1"]]
    assert "x.tsv:9: a chain link is on no event's span" in caplog.text


def test_a_chain_link_on_stacked_events_is_refused(tmp_path):
    write(tmp_path, "x", [EVENT, CHAIN], "k[1]|l[2] *[1]|*[2] *->1-1 *[1]")
    with pytest.raises(InputError, match=r"x.tsv:7: .*stacked"):
        read(tmp_path, event_layer="Event")


def test_slot_features_can_be_chosen(tmp_path):
    slots = "|".join(
        f"ROLE_my.E:{name}_my.ELink|webanno.custom.Entity" for name in ("time", "head")
    )
    write(tmp_path, "x", [ENTITY, f"#T_SP=my.E|{slots}"], "_ * 1-2 h 1-2", "* _ _ _ _")
    roles = [
        [argument.role for argument in read(tmp_path, **options)[0].mentions[0].arguments]
        for options in ({}, {"argument_feature": "time"}, {"argument_feature": ""})
    ]
    assert roles == [["time", "h"], ["time"], []]


def test_a_structure_layer_gives_blocks_and_unmarked_text_is_a_paragraph(tmp_path):
    rows = ["* Kop", "_ Article-Introduction", "_ _", "_ subsection\\_title", "_ *", "_ _"]
    write(tmp_path, "x", [ENTITY, PART], *rows)
    write(tmp_path, "y", [ENTITY], "*")
    x, y = read(tmp_path, structure_layer="Part", locations="kop=header")
    assert [(b.start, b.location, b.paragraph, b.subsection) for b in x.blocks] == [
        (0, "header", 0, 0),
        (2, "introduction", 1, 0),
        (4, "paragraph", 2, 0),
        (6, "subsection_title", 3, 1),
        (8, "paragraph", 4, 1),
        (10, "paragraph", 5, 1),
    ]
    assert y.blocks is None


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("Kop", "unknown location 'Kop'.*`locations`"),
        ("header[1]|paragraph[2]", "two spans .*overlap"),
    ],
)
def test_bad_structure_is_named(tmp_path, cell, message):
    write(tmp_path, "x", [ENTITY, PART], f"* {cell}")
    with pytest.raises(InputError, match=f"x.tsv:7: {message}"):
        read(tmp_path, structure_layer="Part")


def test_a_label_cannot_be_mapped_to_an_unknown_location(linked):
    with pytest.raises(ConfigError, match=r"'Kop=title'.*header, subheader"):
        read(linked, locations="Kop=title")
