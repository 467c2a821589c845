"""What `spacy train` lacks: schedules in epochs, a minimum of epochs, and calibration on dev."""

from dataclasses import dataclass
from math import ceil, inf
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Corpus
from spacy.training.corpus import walk_corpus

from .pipes.trainable import TrainableParser


def count_steps(path: Path | None, batch_size: int, epochs: float) -> int:
    """How many updates so many epochs take, so that one config fits a corpus of any size."""
    files = walk_corpus(path, ".spacy") if path else []
    documents = sum(len(DocBin().from_disk(file)) for file in files)
    return max(ceil(ceil(documents / batch_size) * epochs), 1)


def calibrate_pipeline(nlp: Language, path: Path, choose_threshold: bool) -> Language:
    """Fit the scores, and the threshold of independent links, before a checkpoint is saved."""
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, TrainableParser):
            examples = list(Corpus(path)(nlp))
            docs = nlp.pipe((eg.predicted for eg in examples), disable=[name])  # for listeners
            for example, doc in zip(examples, docs, strict=True):
                example.predicted = doc
            pipe.calibrate(examples, choose_threshold=choose_threshold)
    return nlp


def update_threshold(nlp: Language, progress: dict[str, Any], path: Path, every: int) -> None:
    """Choose the threshold ahead of each evaluation, which comes before `calibrate_pipeline`.

    Otherwise a checkpoint would be judged at the threshold of the one before it.
    """
    parsers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, TrainableParser)]
    if progress["step"] % every == 0 and not all(pipe.scheme.single_target for pipe in parsers):
        calibrate_pipeline(nlp, path, choose_threshold=True)


@dataclass
class EarlyStopping:
    """Ends `spacy train` after `min_epochs`, once `patience` epochs bring no better dev score."""

    score: str
    min_epochs: int
    patience: int
    best: float = -inf
    best_epoch: int = 0

    def __call__(self, nlp: Language, progress: dict[str, Any]) -> None:
        epoch = progress["epoch"]
        if progress["step"] == 0 or "performance" not in nlp.meta:
            return
        if (score := nlp.meta["performance"][self.score]) > self.best:
            self.best, self.best_epoch = score, epoch
        if epoch >= self.min_epochs and epoch - self.best_epoch > self.patience:
            print(f"Stopping in epoch {epoch}: {self.score} was best in epoch {self.best_epoch}.")
            # A callback has no other way to end the loop, which still saves the last model.
            raise SystemExit(0)
