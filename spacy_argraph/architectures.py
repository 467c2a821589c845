"""The Thinc model behind both trainable architectures: a `tok2vec`, a tagger and a link network."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, PyTorchShim, torch2xp, xp2torch
from torch import Tensor, nn

from .decoding import Scores
from .encoder import side_layer_of
from .errors import ArgraphError
from .features import Block, Floats32
from .lessons import Lesson
from .nn import huggingface
from .nn.autoam import AutoAM
from .nn.committee import Committee
from .nn.graph_parser import GraphParser
from .nn.tagger import Tagger
from .scheme import Scheme
from .shims import ModuleShim
from .tagging import loss_and_gradient

if hasattr(os, "register_at_fork"):
    # A forked worker hangs if it uses the threads that its parent had.
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


@dataclass(frozen=True)
class Settings:
    """What both architectures have in common. `docs/training.md` describes each."""

    find_spans: bool
    structure: str
    dropout: float
    # None: at the optimizer's rate, like the encoder.
    component_rate: float | None
    relation_rate: float | None
    frozen_layers: int
    mixed_precision: bool
    consistency: float = 0.0


class ParserModel(Model):
    """Calling it gives token vectors; `tag` and `link` make it the `Networks` of `parsing`."""

    def __init__(self, name: str, tok2vec: Model, settings: Settings, **options: Any) -> None:
        super().__init__(
            name,
            _forward,
            layers=[tok2vec],
            refs={"tok2vec": tok2vec},
            shims=[ModuleShim(partial(_build_heads, name, settings, options))],
        )
        self.settings = settings
        self.optimizer: torch.optim.Optimizer | None = None
        self.peak_rate = 0.0

    @property
    def heads(self) -> Any:
        return self.shims[0].module  # type: ignore[attr-defined]

    @property
    def linkers(self) -> list[Any]:
        """The link network on the encoder's top layer, then the one on its side layer."""
        return [network for name, network in self.heads.items() if name != "tagger"]

    def create_heads(self, docs: list[Doc], scheme: Scheme) -> None:
        self.layers[0].initialize(X=docs)
        side = side_layer_of(self.layers[0])
        if 0 < side < self.settings.frozen_layers:  # only the last frozen layer's output is cached
            raise ArgraphError("'side_layer' cannot be below 'frozen_layers'.")
        shape = {
            "side": bool(side),
            "width": int(self.predict(docs)[0].shape[1]) // (2 if side else 1),
            "types": len(scheme.types),
            "labels": len(scheme.labels),
            "single_target": scheme.single_target,
        }
        self.shims[0].create(shape)  # type: ignore[attr-defined]
        self.optimizer = None

    def copy_weights(self, other: "ParserModel", rows: Sequence[dict[int, int]]) -> None:
        """Start from another model. `rows` maps this one's types and labels to the other's."""
        for ours, theirs in zip(self.linkers, other.linkers, strict=False):
            layers = zip(ours.output_layers(), theirs.output_layers(), rows, (0, 1), strict=True)
            for new, old, shared, skip in layers:
                pairs = {0: 0} | {i + 1: j + 1 for i, j in shared.items()} if skip else shared
                for i, j in pairs.items():
                    new.weight.data[i], new.bias.data[i] = old.weight.data[j], old.bias.data[j]
                old.weight, old.bias = new.weight, new.bias
        self.heads.load_state_dict(other.heads.state_dict(), strict=False)

    def tag(self, vectors: Floats32, features: Floats32) -> Floats32:
        with torch.no_grad():
            return self.heads["tagger"].eval()(*self._tensors(vectors, features)).cpu().numpy()

    def link(self, vectors: Floats32, block: Block) -> Scores:
        with torch.no_grad():
            scores = Committee(self.linkers).eval()(*self._tensors(vectors, *block[1:]))
        return Scores(*(tensor.cpu().numpy() for tensor in scores))

    def learn(self, docs: list[Doc], lessons: list[Lesson], scheme: Scheme) -> float:
        """Add the gradient of the joint loss on a batch, and return that loss."""
        if self.optimizer is None:
            self.optimizer = self._start_training()
        arrays, backprop = self.begin_update(docs)
        self.heads.train()
        total, gradients = 0.0, []
        for array, lesson in zip(arrays, lessons, strict=True):
            tokens = xp2torch(array, device=self._device).requires_grad_()
            tokens.grad = torch.zeros_like(tokens)
            if len(lesson.words):
                loss = self._loss(tokens[lesson.words.tokens], lesson, scheme) / len(docs)
                if loss.requires_grad:
                    loss.backward()
                total += loss.item()
            gradients.append(torch2xp(tokens.grad, ops=self.ops))
        backprop(gradients)
        return total

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step a torch AdamW, which has a rate for each module and is cheaper than Thinc's.

        The encoder learns at the config's rate. The heads have their own, which fall with it.
        """
        if self.optimizer is not None:
            self.peak_rate = max(self.peak_rate, optimizer.learn_rate)
            decay = optimizer.learn_rate / self.peak_rate if self.peak_rate else 1.0
            for group in self.optimizer.param_groups:
                group["lr"] = group["rate"] * decay if group["rate"] else optimizer.learn_rate
                group["weight_decay"] = optimizer.L2
            parameters = [p for group in self.optimizer.param_groups for p in group["params"]]
            if nn.utils.clip_grad_norm_(parameters, optimizer.grad_clip or np.inf).isfinite():
                self.optimizer.step()
            self.optimizer.zero_grad()
        super().finish_update(optimizer)  # for a tok2vec with Thinc parameters

    def _loss(self, vectors: Tensor, lesson: Lesson, scheme: Scheme) -> Tensor:
        # Dividing by the corpus's mean sizes keeps the loss the same however batches are split.
        loss = vectors.new_zeros(())
        for passage, spans in lesson.passages if scheme.finds_spans else ():
            [features] = self._tensors(passage.word_features())
            scores = self.heads["tagger"](vectors[passage.start : passage.end], features)
            value, gradient = loss_and_gradient(scores.detach().cpu().numpy(), spans)
            carrier = (scores * self._tensors(gradient)[0]).sum()  # has exactly that gradient
            loss = loss + (carrier - carrier.detach() + value) / scheme.components
        committee, consistency = Committee(self.linkers), self.settings.consistency
        sizes = {"components": scheme.components, "pairs": scheme.pairs}
        for block, types, labels in lesson.blocks:
            inputs = vectors[block.words], *self._tensors(*block[1:])
            gold = self._tensors(types, labels)
            # Two answers under different dropout are taught to agree (R-Drop).
            draws = [committee.answers(*inputs) for _ in range(2 if consistency else 1)]
            for linker, *answers in zip(self.linkers, *draws, strict=True):
                loss = loss + sum(linker.loss(one, *gold, **sizes) for one in answers) / len(draws)
                if consistency:
                    loss = loss + consistency * linker.disagreement(*answers) / scheme.components
        return loss

    def _start_training(self) -> torch.optim.Optimizer:
        shims = [shim for node in self.layers[0].walk() for shim in node.shims]
        encoders = nn.ModuleList(shim._model for shim in shims if isinstance(shim, PyTorchShim))
        huggingface.prepare_for_training(
            encoders,
            frozen_layers=self.settings.frozen_layers,
            mixed_precision=self.settings.mixed_precision
            and huggingface.has_native_bfloat16(self._device),
        )
        relation = [p for linker in self.linkers for p in linker.relation_parameters()]
        component = [p for p in self.heads.parameters() if p not in set(relation)]
        groups: list[dict[str, Any]] = [
            {"params": [p for p in encoders.parameters() if p.requires_grad], "rate": None},
            {"params": component, "rate": self.settings.component_rate},
            {"params": relation, "rate": self.settings.relation_rate},
        ]
        return torch.optim.AdamW(groups, fused=True)

    @property
    def _device(self) -> torch.device:
        return next(self.heads.parameters()).device

    def _tensors(self, *arrays: np.ndarray) -> list[Tensor]:
        return [torch.from_numpy(array).to(self._device) for array in arrays]


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    if not is_train and multiprocessing.parent_process() and "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(1)  # the workers of `nlp.pipe` would fight over the cores
    return model.layers[0](docs, is_train)


def _build_heads(
    name: str, settings: Settings, options: dict[str, Any], shape: dict[str, Any]
) -> nn.ModuleDict:
    sizes = shape["width"], shape["types"], shape["labels"]
    network: Callable[..., nn.Module] = (
        AutoAM if name == "autoam" else partial(GraphParser, single_target=shape["single_target"])
    )
    heads = nn.ModuleDict({"linker": network(*sizes, dropout=settings.dropout, **options)})
    if settings.find_spans:
        heads["tagger"] = Tagger(sizes[0], dropout=settings.dropout)
    if shape.get("side"):
        heads["side_linker"] = network(*sizes, dropout=settings.dropout, **options)
    return heads
