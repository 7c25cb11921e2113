"""uCDCR, the format that Zhukova et al. give a dozen cross-document coreference corpora."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from evcoref.corpora.ucdcr.files import Article, read_articles
from evcoref.corpora.ucdcr.prose import LINE_END, marked_lines, sentence_lines, to_document
from evcoref.schema.document import Document, Split, parse_documents


def read(
    paths: Sequence[Path], *, split: Split | None = None, language: str | None = None
) -> Iterator[Document]:
    """A folder named train, val, dev or test gives its articles that split, unless `split` does."""
    return parse_documents(
        (article.place, _document(article).replace(split=split or article.split, language=language))
        for article in read_articles(paths)
    )


def _document(article: Article) -> Document:
    has_line_ends = LINE_END in article.tokens.values()
    lines = marked_lines(article, article.tokens) if has_line_ends else sentence_lines(article)
    # Some corpora number their documents anew in each topic.
    return to_document(article, lines).replace(id=article.key)
