"""spaCy's binary format, the input of `spacy train`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..annotations import COMPONENTS, SCORE_DIGITS, detached, get_graph, to_doc
from ..errors import ArgraphError
from ..graph import ArgumentGraph
from .files import File, stem
from .options import Options, scores
from .records import expecting, located


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    with located(file), expecting("a spaCy DocBin"):
        docs = DocBin(store_user_data=True).from_bytes(file.read_bytes())
    for number, doc in enumerate(docs.get_docs(Vocab()), 1):
        with located(f"{file}, document {number}"):
            graph = get_graph(doc)
            if graph is None:
                raise ArgraphError(f"There is no argument graph: doc.spans lacks {COMPONENTS!r}.")
        name = f"{stem(file)}-{number}" if graph.id is None else graph.id
        meta = json.loads(json.dumps(graph.meta))  # a DocBin returns lists as tuples
        yield replace(detached(graph), id=name, meta=meta)


def write(graphs: Iterable[ArgumentGraph], stream: TextIO, options: Options) -> None:
    if stream.isatty():
        raise ArgraphError("The spacy format is binary: give an output file.")
    try:
        nlp = spacy.blank(options.lang)
    except ImportError as error:
        reason = " ".join(str(error).split())
        raise ArgraphError(f"spaCy has no tokenizer for {options.lang!r}: {reason}") from None
    docs = DocBin(store_user_data=True)
    for graph in graphs:
        nlp.max_length = max(nlp.max_length, len(graph.text))  # the limit is for models only
        options.note("scores rounded", sum(round(s, SCORE_DIGITS) != s for s in scores(graph)))
        try:
            docs.add(to_doc(nlp, graph))
        except OverflowError:
            raise ArgraphError(f"The meta of {graph.id!r} holds too large a number.") from None
    stream.buffer.write(docs.to_bytes())
