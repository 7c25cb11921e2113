"""Documents written as a small tree that is laid out like the LDC releases."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.sax.saxutils import escape

from evcoref.corpora.ldc_types import full_name
from evcoref.schema.document import Document

E29 = "LDC2015E29_DEFT_Rich_ERE_English_Training_Annotation_V2/data"
E68 = "LDC2015E68_DEFT_Rich_ERE_English_Training_Annotation_R2_V2/data"
E02 = "LDC2017E02/data"
E54 = "LDC2017E54/data"
ERE, HOPPERS = ".rich_ere.xml", ".event_hoppers.xml"

# Annotation folder and ending, source folder and ending, and whether the source is newswire.
TRAINING = [
    (f"{E29}/ere/mpdfxml", ERE, f"{E29}/source/mpdfxml", ".mpdf.xml", False),
    (f"{E68}/ere", ERE, f"{E68}/source", ".cmp.txt", False),
    (f"{E02}/2015/training/event_hopper", HOPPERS, f"{E02}/2015/training/source", ".txt", True),
    (f"{E02}/2015/eval/hopper", HOPPERS, f"{E02}/2015/eval/source", ".txt", False),
    (f"{E02}/2016/eval/eng/nw/ere", ERE, f"{E02}/2016/eval/eng/nw/source", ".xml", True),
    (f"{E02}/2016/eval/eng/df/ere", ERE, f"{E02}/2016/eval/eng/df/source", ".xml", False),
]
TEST = [
    (f"{E54}/eng/nw/ere", ERE, f"{E54}/eng/nw/source", ".xml", True),
    (f"{E54}/eng/df/ere", ERE, f"{E54}/eng/df/source", ".xml", False),
]
# Our role -> LDC's role and entity type. A time is a filler, which is no entity.
ROLES = {"participant": ("agent", "PER"), "place": ("place", "GPE"), "time": ("time", None)}


def write_releases(root: Path, documents: Sequence[Document]) -> None:
    """Deal the documents over the folders in turn, and list the dev ids in `dev_ids.txt`.

    As in the real releases, chains end at the document, and the two folders of KBP 2015 have no
    entities or arguments.
    """
    for folders in (TRAINING, TEST):
        dealt = [d for d in documents if (d.split == "test") == (folders is TEST)]
        if len(dealt) < len(folders):
            raise ValueError("every folder needs a document: give 6 of train or dev and 2 of test")
        for document, layout in zip(dealt, cycle(folders)):
            folder, ending, source_folder, source_ending, newswire = layout
            raw, offsets = _source(document, newswire)
            annotation = _annotation(document, raw, offsets, with_arguments=ending == ERE)
            _write(root / source_folder / f"{document.id}{source_ending}", raw)
            _write(root / folder / f"{document.id}{ending}", annotation)
    _write(root / "dev_ids.txt", "".join(f"{d.id}\n" for d in documents if d.split == "dev"))


def _write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8", newline="")


def _source(document, newswire):
    """The raw source, and where each character of the text starts and ends in it."""
    if newswire:
        raw = f'<DOC id="{document.id}" type="story">\n<HEADLINE>\n'
        first, between = "\n</HEADLINE>\n<TEXT>\n<P>\n", "\n</P>\n<P>\n"
        last = "\n</P>\n</TEXT>\n</DOC>\n"
    else:
        post = '<post author="poster" datetime="2015-01-01T00:00:00" id="p">\n'
        raw = f'<doc id="{document.id}">\n<headline>\n'
        first, between = f"\n</headline>\n{post}", f'\n<img src="smile.gif"/>\n</post>\n{post}'
        last = "\n</post>\n</doc>\n"
    offsets, line_start = [], len(raw)
    for token in re.findall(r"\n\s*\n|.", document.text, re.DOTALL):
        if len(token) > 1:
            written, first = first or between, None
        elif newswire and token == " " and len(raw) - line_start > 60:
            written = "\n"
        else:
            written = escape(token)
        offsets += [(len(raw), len(raw) + len(written))] * len(token)
        raw += written
        line_start = len(raw) if "\n" in written else line_start
    return raw + (first or "") + last, offsets


def _annotation(document, raw, offsets, with_arguments):
    def extent(parent, tag, span, **attributes):
        start, end = offsets[span.start][0], offsets[span.end - 1][1]
        where = {"source": document.id, "offset": str(start), "length": str(end - start)}
        element = SubElement(parent, tag, attributes | where)
        holder = SubElement(element, "mention_text") if tag == "entity_mention" else element
        holder.text = " ".join(raw[start:end].split())
        return holder.text

    def add_argument(event, argument):
        role, kind = ROLES.get(argument.role, (argument.role, "PER"))
        if kind:
            ids = {"entity_id": f"ent-{len(entities)}", "entity_mention_id": f"m-{len(entities)}"}
            entity = SubElement(entities, "entity", id=ids["entity_id"], type=kind)
            words = extent(entity, "entity_mention", argument, id=ids["entity_mention_id"])
        else:
            ids = {"filler_id": f"f-{len(fillers)}"}
            words = extent(fillers, "filler", argument, id=ids["filler_id"], type=role)
        SubElement(event, "em_arg", ids, role=role, realis="true").text = words

    root = Element("deft_ere", doc_id=document.id)
    if with_arguments:
        entities, fillers = SubElement(root, "entities"), SubElement(root, "fillers")
        SubElement(root, "relations")
    chains = defaultdict(list)
    for mention in document.mentions or ():
        chains[mention.cluster or (mention.id,)].append(mention)
    hoppers = SubElement(root, "hoppers")
    for number, mentions in enumerate(chains.values()):
        hopper = SubElement(hoppers, "hopper", id=f"h-{number}")
        for mention in mentions:
            subtype = mention.type or "other"
            labels = {"type": full_name(subtype).split("_")[0].lower(), "subtype": subtype}
            event = SubElement(hopper, "event_mention", labels, id=mention.id, realis="actual")
            for span in mention.spans:
                extent(event, "trigger", span)
            for argument in mention.arguments if with_arguments else ():
                add_argument(event, argument)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
