"""The trainable engine."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from threading import Lock
from typing import TYPE_CHECKING, Any

import spacy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate, to_numpy

from ..annotations import get_graph, words_of
from ..calibration import fit_calibration
from ..errors import ArgraphError
from ..features import MAX_BLOCK_COMPONENTS, MAX_PASSAGE_WORDS, Floats32
from ..graph import ArgumentGraph
from ..layout import Words
from ..lessons import Lesson
from ..metrics import Tally, tally_pairs
from ..parsing import parse
from ..roles import Roles
from ..scheme import Scheme, name_of
from .parser import Parser, gold_question

if TYPE_CHECKING:
    from ..architectures import ParserModel

_THRESHOLDS = (0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2, 0.15, 0.1, 0.6, 0.7)
_ENCODING = Lock()  # Thinc switches a torch module between training and inference at each call


class TrainableParser(Parser, TrainablePipe):
    model: "ParserModel"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        given_spans: str | None,
        roles: Roles,
        scorer: Callable | None,
    ) -> None:
        if not hasattr(model, "create_heads"):
            raise ArgraphError(
                "'model' must be spacy_argraph.GraphParser.v1 or spacy_argraph.AutoAM.v1."
            )
        TrainablePipe.__init__(self, vocab, model, name)
        self.given_spans, self.roles, self.scorer = given_spans, roles, scorer

    @property
    def scheme(self) -> Scheme:
        if "scheme" not in self.cfg:
            raise ArgraphError(
                f"The {self.name!r} pipe has not been trained: train it with `spacy train`, "
                "call nlp.initialize with your examples, or load a trained pipeline."
            )
        return Scheme(**self.cfg["scheme"])

    @property
    def networks(self) -> "ParserModel":
        return self.model

    @property
    def labels(self) -> tuple[str, ...]:
        """The component types, then the relation labels."""
        return (*self.scheme.types, *self.scheme.labels) if "scheme" in self.cfg else ()

    def encode(self, doc: Doc, words: Words) -> Floats32:
        if not len(words):
            return to_numpy(self.model.ops.alloc2f(0, 0))
        with _ENCODING:
            return to_numpy(self.model.predict([doc])[0])[words.tokens]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = None,
    ) -> None:
        """Check the training data, learn its scheme and build the networks for it.

        start_from: a trained pipeline of the same architecture, whose weights are the start.
        """
        validate_get_examples(get_examples, "TrainableParser.initialize")
        examples = list(get_examples())
        graphs = [self._gold(example) for example in examples]
        scheme = Scheme.learn(graphs, self.model.settings.structure)
        scheme.finds_spans = self.model.settings.find_spans
        lessons = (self._lesson(example, scheme) for example in examples)
        _report_alignment(graphs, [(one.adjusted_spans, one.distant_links) for one in lessons])
        source = self._load_source(start_from) if start_from else None
        if source is not None:
            self.model.layers[0].from_bytes(source.model.layers[0].to_bytes())
        sample = min((eg.predicted for eg in examples if len(eg.predicted) > 1), key=len)
        self.model.create_heads([sample], scheme)
        if source is not None:
            names = (scheme.types, source.scheme.types), (scheme.labels, source.scheme.labels)
            rows = [{new.index(x): old.index(x) for x in new if x in old} for new, old in names]
            self.model.copy_weights(source.model, rows)
        self.cfg["scheme"] = asdict(scheme)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        validate_examples(examples, "TrainableParser.update")
        examples, scheme = list(examples), self.scheme
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if any(len(example.predicted) for example in examples):
            set_dropout_rate(self.model, drop)
            lessons = [self._lesson(example, scheme) for example in examples]
            losses[self.name] += self.model.learn(
                [eg.predicted for eg in examples], lessons, scheme
            )
            if sgd:
                self.finish_update(sgd)
        return losses

    def calibrate(self, examples: Iterable[Example], *, choose_threshold: bool = True) -> None:
        """Fit the threshold of independent links, and then the scores, to held-out examples."""
        scheme, encoded = replace(self.scheme, calibration={}), []
        for example in examples:
            words = words_of(example.predicted)
            encoded.append((self._gold(example), words, self.encode(example.predicted, words)))

        def tally(scheme: Scheme, mode: str) -> Tally:
            pairs = []
            for gold, words, vectors in encoded:
                question = gold_question(gold) if mode == "given" else {}
                pairs.append(
                    (gold, parse(words, vectors, self.model, scheme, self.roles, **question))
                )
            return Tally.total(tally_pairs(pairs))

        if choose_threshold and not scheme.single_target:
            # As many links as the gold has. The peak of F1 on a small dev set is mostly chance.
            candidates = [replace(scheme, threshold=threshold) for threshold in _THRESHOLDS]
            scheme = min(candidates, key=lambda one: abs(tally(one, "given").excess("link")))
        fits = {
            f"{mode}_{task}": fit_calibration(outcomes)
            for mode in ("raw", "given")
            for task, outcomes in tally(scheme, mode).outcomes.items()
        }
        self.cfg["scheme"] = asdict(replace(scheme, calibration=fits))

    def _gold(self, example: Example) -> ArgumentGraph:
        gold = get_graph(example.reference)
        if gold is None:
            raise ArgraphError(
                f"The training document that starts {example.reference.text[:40]!r} holds no "
                "graph: make the file with `spacy-argraph convert`, and leave the corpus "
                "reader's max_length at 0 and gold_preproc off, since both drop the graph."
            )
        if gold.text != example.predicted.text:
            raise ArgraphError(f"A training example, {name_of(gold)}, has two different texts.")
        return replace(gold, roles=self.roles)

    def _lesson(self, example: Example, scheme: Scheme) -> Lesson:
        gold = self._gold(example)
        used = {c.label for c in gold.components} | {r.label for r in gold.relations}
        if unknown := used - {*scheme.types, *scheme.labels}:
            raise ArgraphError(
                f"A training document, {name_of(gold)}, has the new label {min(unknown)!r}: to add "
                f"labels, set start_from under [initialize.components.{self.name}]."
            )
        return Lesson.make(words_of(example.predicted), gold, scheme)

    def _load_source(self, name: str) -> Any:
        for _, pipe in spacy.load(name).components:
            if isinstance(pipe, TrainableParser) and pipe.model.name == self.model.name:
                return pipe
        raise ArgraphError(
            f"start_from needs a trained, uncompiled pipeline of the same architecture; "
            f"{name!r} is not one."
        )


def _report_alignment(graphs: list[ArgumentGraph], counts: list[tuple[int, int]]) -> None:
    messages = (
        "{} components do not start and end at word boundaries and are trained as the nearest "
        "whole words; the first is in {}.",
        f"{{}} links leave their passage of {MAX_PASSAGE_WORDS} words or {MAX_BLOCK_COMPONENTS} "
        "components and cannot be trained; the first is in {}.",
    )
    for message, numbers in zip(messages, zip(*counts, strict=True), strict=True):
        if sum(numbers):
            first = next(graph for graph, n in zip(graphs, numbers, strict=True) if n)
            warnings.warn(message.format(sum(numbers), name_of(first)), stacklevel=1)
