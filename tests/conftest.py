import os
import re
import shutil
import string
from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
from hypothesis import settings
from support import ROOT, run

from spacy_argraph.formats import read_graphs, write_graphs

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which are not part of the repository."""
    folder = Path(os.environ.get("ARGRAPH_CORPORA", ROOT.parent / "shared" / "corpora"))
    if not folder.is_dir():
        pytest.skip("needs the public corpora: set ARGRAPH_CORPORA to their folder")
    return folder


@pytest.fixture(scope="session")
def gold():
    """A dozen short arguments from the open corpus."""
    return list(read_graphs(ROOT / "corpus" / "texts" / "policy-answers.txt"))[:12]


@pytest.fixture(scope="session")
def gold_file(gold, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "gold.spacy"
    write_graphs(gold, path)
    return path


@pytest.fixture(scope="session")
def tiny_encoder(gold, tmp_path_factory):
    """A folder with a randomly initialised BERT, so that no test downloads a model."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = {w for graph in gold for w in re.findall(r"\w+|\S", graph.text.lower())}
    letters = [*string.ascii_lowercase, *string.digits]
    pieces = sorted({*words, *letters, *string.punctuation, "¶", *(f"##{c}" for c in letters)})
    vocab = {
        piece: i for i, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces])
    }
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab=vocab, model_max_length=512).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "intermediate_size": 96, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocab), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.fixture(scope="session")
def trained(gold_file, tiny_encoder, tmp_path_factory):
    """The output folder and log of a real `spacy train` of configs/small.cfg, run until it fits."""
    folder = tmp_path_factory.mktemp("trained")
    encoder = shutil.copytree(tiny_encoder, folder / "encoder")
    log = run(
        *("spacy", "train", ROOT / "configs" / "small.cfg", "--output", folder),
        *("--paths.train", gold_file, "--paths.dev", gold_file, "--vars.encoder", encoder),
        *("--vars.epochs", 45, "--training.eval_frequency.epochs", 15, "--vars.frozen_layers", 0),
        *("--vars.encoder_rate", 0.003),
    )
    shutil.rmtree(encoder)  # a saved pipeline must not need it
    return SimpleNamespace(path=folder / "model-best", log=log)


@pytest.fixture(scope="session")
def compiled(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("compiled") / "pipeline"
    run("spacy_argraph", "compile", trained.path, path)
    return path


@pytest.fixture(scope="session", params=["bundled", "builder", "trained", "compiled"])
def make_nlp(request):
    """For each engine, a function that makes a pipeline with the given settings of the pipe."""

    def make(**settings):
        if request.param in ("trained", "compiled"):
            found = request.getfixturevalue(request.param)
            config = {"components": {"argument_graph": settings}}
            return spacy.load(getattr(found, "path", found), config=config)
        nlp = spacy.blank("en")
        builder = {"builder": "discourse"} if request.param == "builder" else {}
        nlp.add_pipe("argument_graph", config=builder | settings)
        return nlp

    return make


@pytest.fixture(scope="session")
def any_nlp(make_nlp):
    return make_nlp()


@pytest.fixture(scope="session")
def bundled():
    nlp = spacy.blank("en")
    nlp.add_pipe("argument_graph")
    return nlp
