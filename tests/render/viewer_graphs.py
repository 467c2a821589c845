"""Graphs for the tests of the drawing and the viewer."""

from hypothesis import strategies as st

from spacy_argraph import ArgumentGraph

ODD_TEXTS = [
    "</script><script>window.ran = 1</script><!-- <b>&amp; \"q\" 'r' \\ ]]> {{ 7 * 7 }}",
    "😀 A family 👩‍👩‍👧 at the cafe\u0301 🇳🇴",
    "يجب أن نحافظ على العبارة لأنها الطريق الوحيد إلى العيادة وهي مهمة لسكان الجزيرة.",
    "渡轮是去诊所的唯一途径，所以我们应该保留它。" * 5,
    "Паром убыточен, но это единственный путь в больницу для жителей нашего острова.",
    "W" * 5000,
    "mmm iii WWW @@@ 100% of the (quoted) text, in words of every width " * 4 + "end",
]


def graph_of(parts, relations=(), **details):
    """A graph of `(text, label[, score[, section]])`, with a few words between the parts."""
    text, components = "Well, ", []
    for words, *rest in parts:
        components.append((len(text), len(text) + len(words), *rest))
        text += words + ". And "
    return ArgumentGraph.build(text + "so on.", components, relations, **details)


def ferry(**details):
    """A restated thesis, a supported claim, and an answered objection."""
    parts = [
        ("we should keep the ferry", "MajorClaim", 0.62),
        ("it is the only way to the clinic", "Claim", 0.9),
        ("the bridge is closed in winter", "Premise", 0.799),
        ("it loses money", "Claim", 0.85),
        ("the loss is small", "Premise", 0.95),
        ("the ferry must stay", "MajorClaim", 0.97),
    ]
    relations = [
        (1, 5, "support", 0.9),
        (2, 1, "support", 0.8),
        (3, 5, "attack", 0.7),
        (4, 3, "attack", 0.4),
    ]
    return graph_of(parts, relations, **details)


def chain(length, label="support"):
    parts = [(f"step {i} follows from the next one", "Claim") for i in range(length)]
    return graph_of(parts, [(i + 1, i, label) for i in range(length - 1)])


@st.composite
def any_graph(draw):
    """Cycles, loops, repeated links, sections, any text, and labels with and without a role."""
    scores = st.none() | st.floats(0, 1)
    words = st.text(st.characters(), min_size=1, max_size=30)
    labels = st.sampled_from(["MajorClaim", "Claim", "Premise", "<other>"])
    parts = draw(st.lists(st.tuples(words, labels, scores, st.integers(0, 1)), max_size=10))
    if not parts:
        return graph_of(parts)
    ends = st.integers(0, len(parts) - 1)
    kinds = st.sampled_from(["support", "attack", draw(st.sampled_from(["rephrase", "link"]))])
    return graph_of(parts, draw(st.lists(st.tuples(ends, ends, kinds, scores), max_size=14)))
