import numpy as np
import pytest
import spacy

from spacy_argraph.annotations import words_of
from spacy_argraph.windows import Windower

NLP = spacy.blank("en")
ODD = {
    "repeated": "again " * 800,
    "url": "See https://example.org/" + "a1/" * 1700 + " now.",
    "spaces": "Before" + " " * 3000 + "after.",
    "chinese": "渡轮是去诊所的唯一途径" * 150,
    "paragraphs": "The bus should run late. It is cheap.\n\n" * 60,
}


@pytest.fixture(scope="module")
def windower(tiny_encoder):
    return Windower((tiny_encoder / "tokenizer.json").read_text(encoding="utf-8"), 64)


def ids(windower, text):
    return [window.ids.tolist() for window in windower(words_of(NLP(text)))]


@pytest.mark.parametrize("text", ODD.values(), ids=ODD)
def test_no_window_overflows_and_no_word_is_skipped(windower, text):
    words = words_of(NLP(text))
    weight = np.zeros(len(words))
    for window in windower(words):
        assert len(window.ids) <= 64
        weight[window.words] += window.pool.sum(axis=1)
    assert weight == pytest.approx(1, abs=1e-4)


def test_the_encoder_sees_normalised_text(windower):
    plain = ids(windower, 'It\'s "cheap" to run.\n\nKeep it.')
    assert ids(windower, "\ufeffIt’s  “cheap”\u00a0to run.\r\n- Keep it.") == plain
    assert ids(windower, 'It\'s "cheap" to run. Keep it.') != plain


def test_special_pieces_in_a_text_stay_text(windower):
    [pieces] = ids(windower, "a [SEP] b")
    assert pieces.count(windower.suffix[0]) == 1
