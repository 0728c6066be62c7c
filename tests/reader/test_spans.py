import random
from itertools import pairwise

import numpy as np
import pytest

from caifeng.reader.spans import LONGEST, Span, decode, pieces

OUTSIDE, BEGINS, CONTINUES = np.eye(3, dtype=np.float32)


@pytest.mark.parametrize("seed", range(5))
def test_pieces_are_the_whole_text_in_order_and_none_is_too_long(seed):
    chance = random.Random(seed)
    for _ in range(40):
        text = "".join(
            chance.choices("字。，\n😀", [chance.choice([5, 100, 5000]), 1, 2, 1, 1], k=chance.randrange(900))
        )
        cut = list(pieces(text))
        assert "".join(piece for _, piece in cut) == text
        assert all(0 < len(piece) <= LONGEST and text.startswith(piece, offset) for offset, piece in cut)
        assert [offset for offset, _ in cut[1:]] == [offset + len(piece) for offset, piece in cut[:-1]]


def test_a_long_text_is_cut_after_a_sentence_rather_than_a_clause():
    sentence, clause = "字" * 60 + "。", "字" * 60 + "，"
    assert [piece for _, piece in pieces(sentence + clause * 2)] == [sentence, clause * 2]


@pytest.mark.parametrize("seed", range(5))
def test_decoding_gives_back_the_spans_that_were_tagged(seed):
    chance = random.Random(seed)
    for _ in range(40):
        rows, width = chance.randint(1, 4), chance.randint(1, 20)
        edges, labels = np.tile(OUTSIDE, (rows, width, 1)), np.zeros((rows, width, 3), np.float32)
        due = [[] for _ in range(rows)]
        for row in range(rows):
            bounds = sorted(chance.sample(range(width), chance.randint(0, width)))
            for start, end in pairwise(bounds):
                if chance.random() < 0.6:
                    label = chance.randrange(3)
                    edges[row, start], edges[row, start + 1 : end], labels[row, start:end, label] = BEGINS, CONTINUES, 1
                    due[row].append(Span(start, end, label, 1.0))
        assert decode(edges, labels) == due


def test_one_stray_character_does_not_split_a_span_but_lowers_its_confidence():
    edges = np.array([[BEGINS, CONTINUES, CONTINUES, CONTINUES, OUTSIDE]])
    assert decode(edges, np.eye(2, dtype=np.float32)[[[1, 0, 1, 1, 0]]]) == [[Span(0, 4, 1, 0.75)]]


def test_a_span_never_runs_into_the_next_row():
    assert decode(np.tile(CONTINUES, (2, 4, 1))) == [[Span(0, 3, 0, 1.0)]] * 2
