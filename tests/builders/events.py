"""Resolved articles from marked text."""

import re

from evcoref.schema.document import Argument, Document, Mention

_MARK = re.compile(r"<([^<>]*)>|\{(participant|place|time) ([^{}]*)\}")


def article(text, id="d", **fields):
    """`{participant Ann} <quit|e1|planned>`: an argument belongs to every trigger of its line."""
    plain, mentions = "", []
    for line in text.splitlines(keepends=True):
        triggers, arguments, done = [], [], 0
        for mark in _MARK.finditer(line):
            plain += line[done : mark.start()]
            words, chain, status = (*(mark[1] or mark[3]).split("|"), None, None)[:3]
            span = {"start": len(plain), "end": len(plain) + len(words)}
            if mark[1]:
                triggers.append(span | {"cluster": chain or None, "status": status})
            else:
                arguments.append(Argument(role=mark[2], **span))
            plain, done = plain + words, mark.end()
        plain += line[done:]
        for trigger in triggers:
            mentions.append(Mention(id=f"m{len(mentions) + 1}", arguments=arguments, **trigger))
    return Document(id=id, text=plain, mentions=mentions, **{"language": "en", **fields})
