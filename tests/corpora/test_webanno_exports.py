"""Folders, zips and project layouts; and the two CAS formats."""

import io
import json
import sys
from zipfile import ZipFile

import pytest

from evcoref.corpora import read_corpus
from evcoref.errors import ExtraError, InputError

API = "de.tudarmstadt.ukp.dkpro.core.api"
SPAN, STRING = "uima.tcas.Annotation", "uima.cas.String"
TEXT = "😊 Brand in Gent.\n\nHet vuur is uit."
# Name -> supertype and features, as the tools declare them.
TYPES = {
    f"{API}.metadata.type.DocumentMetaData": (
        "uima.tcas.DocumentAnnotation",
        {"documentTitle": STRING},
    ),
    f"{API}.segmentation.type.Sentence": (SPAN, {}),
    f"{API}.ner.type.NamedEntity": (SPAN, {"value": STRING}),
    "webanno.custom.Unused": (SPAN, {}),
    "webanno.custom.EventArgsLink": ("uima.cas.TOP", {"role": STRING, "target": SPAN}),
    "webanno.custom.Event": (SPAN, {"type": STRING, "args": "webanno.custom.EventArgsLink[]"}),
    "webanno.custom.Same": (SPAN, {"Governor": SPAN, "Dependent": SPAN}),
    "webanno.custom.CorefLink": (
        SPAN,
        {"next": "webanno.custom.CorefLink", "referenceType": STRING, "referenceRelation": STRING},
    ),
}
# Id -> type and values. `@` marks a reference. Offsets count UTF-16 units.
STRUCTURES = {
    2: (
        f"{API}.metadata.type.DocumentMetaData",
        {"begin": 0, "end": 35, "language": "nl", "documentTitle": "brand.txt"},
    ),
    3: (f"{API}.segmentation.type.Sentence", {"begin": 0, "end": 17}),
    4: (f"{API}.segmentation.type.Sentence", {"begin": 19, "end": 35}),
    5: (f"{API}.ner.type.NamedEntity", {"begin": 12, "end": 16, "value": "LOC"}),
    6: ("webanno.custom.EventArgsLink", {"role": "place", "@target": 5}),
    7: ("webanno.custom.EventArgsLink", {"role": "never filled"}),
    8: ("webanno.custom.Event", {"begin": 3, "end": 8, "type": "fire", "@args": [6, 7]}),
    9: ("webanno.custom.Event", {"begin": 23, "end": 27, "type": "fire"}),
    10: ("webanno.custom.Event", {"begin": 31, "end": 34}),
    11: ("webanno.custom.Same", {"begin": 23, "end": 27, "@Governor": 8, "@Dependent": 9}),
}
CHAIN = {
    12: ("webanno.custom.CorefLink", {"begin": 3, "end": 8, "@next": 13, "referenceType": "x"}),
    13: ("webanno.custom.CorefLink", {"begin": 19, "end": 27}),
}


def type_system():
    def feature(name, kind):
        if kind.endswith("[]"):
            kind = f"uima.cas.FSArray</rangeTypeName><elementType>{kind[:-2]}</elementType>"
        else:
            kind += "</rangeTypeName>"
        return f"<featureDescription><name>{name}</name><rangeTypeName>{kind}</featureDescription>"

    types = "".join(
        f"<typeDescription><name>{name}</name><supertypeName>{parent}</supertypeName><features>"
        f"{''.join(feature(*pair) for pair in features.items())}</features></typeDescription>"
        for name, (parent, features) in TYPES.items()
    )
    return (
        '<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">'
        f"<types>{types}</types></typeSystemDescription>"
    )


def members(structures, deleted=()):
    return [n for n, (_, values) in structures.items() if "begin" in values and n not in deleted]


def xmi(structures=STRUCTURES, deleted=()):
    lines = [
        '<?xml version="1.1" encoding="UTF-8"?>',
        '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore">',
    ]
    for n, (kind, values) in structures.items():
        package, _, name = kind.rpartition(".")
        attributes = " ".join(
            f'{key.lstrip("@")}="{" ".join(map(str, value)) if isinstance(value, list) else value}"'
            for key, value in (values | ({"sofa": 1} if "begin" in values else {})).items()
        )
        space = f"http:///{package.replace('.', '/')}.ecore"
        lines.append(f'<t:{name} xmlns:t="{space}" xmi:id="{n}" {attributes}/>')
    text = TEXT.replace("\n", "&#10;")
    lines.append(f'<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" sofaString="{text}"/>')
    indexed = " ".join(map(str, members(structures, deleted)))
    return "\n".join([*lines, f'<cas:View sofa="1" members="{indexed}"/></xmi:XMI>'])


def json_cas(structures=STRUCTURES):
    sofa = {"sofaNum": 1, "sofaID": "_InitialView", "sofaString": TEXT}
    items = [{"%ID": 1, "%TYPE": "uima.cas.Sofa", **sofa}]
    for n, (kind, values) in structures.items():
        items.append(
            {"%ID": n, "%TYPE": kind, **values, **({"@sofa": 1} if "end" in values else {})}
        )
        if "@args" in values:
            items[-1]["@args"] = 100 + n
            items.append(
                {"%ID": 100 + n, "%TYPE": "uima.cas.FSArray", "%ELEMENTS": values["@args"]}
            )
    types = {
        name: {"%NAME": name, "%SUPER_TYPE": parent}
        | {feature: {"%NAME": feature, "%RANGE": kind} for feature, kind in features.items()}
        for name, (parent, features) in TYPES.items()
    }
    views = {"_InitialView": {"%SOFA": 1, "%MEMBERS": members(structures)}}
    return json.dumps({"%TYPES": types, "%FEATURE_STRUCTURES": items, "%VIEWS": views})


def tsv(label):
    return f"#FORMAT=WebAnno TSV 3.3\n#T_SP=my.Event|value\n\n\n#Text=a\n1-1\t0-1\ta\t{label}\n"


def zipped(files):
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(folder, files, path=".", **options):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_corpus("webanno", [folder / path], options))


def labels(documents):
    return {document.id: document.mentions[0].type for document in documents}


def as_xmi(structures=STRUCTURES, deleted=()):
    return {"user.xmi": xmi(structures, deleted), "TypeSystem.xml": type_system()}


def as_json(structures=STRUCTURES):
    return {"user.json": "\ufeff" + json_cas(structures)}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("files", [as_xmi, as_json])
def test_a_cas_gives_its_exact_text_with_events_slots_and_relations(tmp_path, files):
    [document] = read(tmp_path, files(), next(iter(files())))
    assert (document.id, document.text, document.language) == ("brand", TEXT, "nl")
    assert [(s.start, s.end) for s in document.sentences] == [(0, 16), (18, 34)]
    assert [(m.start, m.trigger, m.type, m.cluster) for m in document.mentions] == [
        (2, "Brand", "fire", "brand/m1"),
        (22, "vuur", "fire", "brand/m1"),
        (30, "uit", None, "brand/m3"),
    ]
    assert [(a.start, a.end, a.role) for a in document.mentions[0].arguments] == [(11, 15, "place")]


@pytest.mark.parametrize("files", [as_xmi, as_json])
def test_a_cas_with_one_chain_layer_needs_no_options(tmp_path, files):
    [document] = read(tmp_path, files(STRUCTURES | CHAIN))
    assert [(m.trigger, m.type, m.cluster) for m in document.mentions] == [
        ("Brand", "x", "brand/m1"),
        ("Het vuur", None, "brand/m1"),
    ]


def test_a_link_to_a_deleted_annotation_is_reported(tmp_path, caplog):
    [document] = read(tmp_path, as_xmi(deleted=[5]))
    assert document.mentions[0].arguments == ()
    assert "user.xmi: id 8: left out its link" in caplog.text


def test_a_missing_layer_lists_only_those_of_a_cas_that_are_in_use(tmp_path):
    with pytest.raises(InputError, match="'Events'") as error:
        read(tmp_path, as_xmi(), event_layer="Events")
    listed = [name in str(error.value) for name in ("NamedEntity", "Same", "Unused", "Sentence")]
    assert listed == [True, True, False, False]


def test_only_a_cas_needs_cassis(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "cassis", None)
    assert labels(read(tmp_path, {"a.tsv": tsv("x")})) == {"a": "x"}
    with pytest.raises(ExtraError, match=r'pip install "evcoref\[formats\]"'):
        read(tmp_path, as_json())


PROJECT = {
    "exportedproject123.json": "{}",
    "source/one.tsv": tsv("source"),
    "annotation/one.tsv/INITIAL_CAS.tsv": tsv("initial"),
    "annotation/one.tsv/first.tsv": tsv("first"),
    "annotation/one.tsv/second.tsv": tsv("second"),
    "curation/one.tsv/CURATION_USER.tsv": tsv("curated"),
    "annotation/v1.2/INITIAL_CAS.tsv": tsv("initial"),
    "annotation/v1.2/first.tsv": tsv("first"),
    "annotation/new.txt/INITIAL_CAS.tsv": tsv("initial"),
    "__MACOSX/annotation/one.tsv/._first.tsv": b"\xff",
}
DISPUTED = PROJECT | {"annotation/v1.2/second.tsv": tsv("second")}


@pytest.mark.parametrize("files", [PROJECT, {"project.zip": zipped(PROJECT)}])
def test_a_project_gives_each_document_once_and_prefers_curation(tmp_path, caplog, files):
    assert labels(read(tmp_path, files)) == {"one": "curated", "v1.2": "first"}
    assert "new.txt/INITIAL_CAS.tsv: passed over" in caplog.text


def test_several_annotators_without_curation_need_the_option(tmp_path):
    with pytest.raises(InputError, match=r"'v1.2' is not curated.*`annotator`: first, second"):
        read(tmp_path, DISPUTED)
    assert labels(read(tmp_path, DISPUTED, annotator="second, INITIAL_CAS")) == {
        "one": "curated",
        "v1.2": "second",
        "new": "initial",
    }
    with pytest.raises(InputError, match=r"no annotator 'third'.*first, second"):
        read(tmp_path, DISPUTED, annotator="third")


def test_a_file_named_inside_a_project_takes_the_name_of_its_source(tmp_path):
    assert labels(read(tmp_path, PROJECT, "annotation/one.tsv/second.tsv")) == {"one": "second"}


def test_xmi_is_found_in_the_zips_inside_a_project_zip(tmp_path):
    project = zipped({"annotation/gent.txt/webanno42export.zip": zipped(as_xmi())})
    [document] = read(tmp_path, {"train/project.zip": project})
    assert (document.id, document.split, len(document.mentions)) == ("gent", "train", 3)


def test_a_plain_folder_named_annotation_is_no_project(tmp_path):
    files = {"annotation/batch/a.tsv": tsv("x"), "annotation/batch/b.txt.tsv": tsv("y")}
    assert labels(read(tmp_path, files)) == {"a": "x", "b": "y"}


@pytest.mark.parametrize(
    ("path", "options", "split"),
    [
        ("dev/corpus", {}, {"a": "test", "b": None}),
        ("dev", {}, {"a": "test", "b": "dev"}),
        ("dev/corpus/Test/a.tsv", {}, {"a": "test"}),
        ("dev", {"split": "train"}, {"a": "train", "b": "train"}),
    ],
)
def test_the_nearest_folder_within_the_named_path_gives_the_split(tmp_path, path, options, split):
    files = {"dev/corpus/Test/a.tsv": tsv("x"), "dev/corpus/b.tsv": tsv("x")}
    assert {d.id: d.split for d in read(tmp_path, files, path, **options)} == split


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.zip": "not a zip"}, "a.zip: cannot be unzipped"),
        ({"a.zip": zipped({"a.tsv": "abc"}).replace(b"abc", b"abd")}, "a.tsv: cannot be unzipped"),
        ({"a.zip": zipped({"exportedproject.json": "{}"})}, "no annotated .*secondary format"),
        ({"a.tsv": tsv("é").encode("latin-1")}, "a.tsv:6: not UTF-8"),
        ({"a.tsv": ""}, "a.tsv:1: expected `#FORMAT"),
        ({"train/a.tsv": tsv("x"), "dev/a.tsv": tsv("x")}, "train/a.tsv: .*used at .*dev/a.tsv"),
        ({"a.xmi": xmi()}, "a.xmi: XMI needs the TypeSystem.xml"),
        (as_xmi() | {"user.xmi": xmi()[:500]}, "user.xmi: not XMI"),
        (as_xmi() | {"TypeSystem.xml": "<types"}, "TypeSystem.xml: not a UIMA type system"),
        (as_xmi({1000: ("my.Other", {})}), r"user.xmi: not XMI of the types.*my\.Other"),
        (as_xmi({8: ("webanno.custom.Event", {"begin": 3, "end": 99})}), "outside the text"),
        ({"a.json": '{"_views": {}}'}, "a.json: not a JSON CAS.*legacy"),
        ({"a.json": json_cas()[:-9]}, "a.json: not a JSON CAS"),
    ],
)
def test_a_broken_export_names_the_file_and_the_cause(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, files)
