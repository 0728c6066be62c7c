from hypothesis import given
from hypothesis import strategies as st

from caifeng.learn import ngrams
from caifeng.learn.characters import EDGE, Characters, chunks


def test_folding_keeps_offsets():
    assert "".join(map(chr, Characters(["電影ＡB…㍿\t，"]).codes)) == "\n\n电影ab…株 ,\n\n"


@given(st.lists(st.tuples(st.text(max_size=3), st.sampled_from([1, 30_000])), max_size=6))
def test_chunks_hold_every_text_in_order(parts):
    texts = [text * times for text, times in parts]
    held = [c.joined[a + len(EDGE) : b] for c in chunks(texts) for a, b in zip(c.bounds, c.bounds[1:], strict=False)]
    assert held == texts


def test_equal_ngrams_share_a_slot_and_others_do_not():
    _, pairs, _ = ngrams.slots(Characters(["电影電影"]), 20)
    assert pairs[2] == pairs[4] != pairs[3]
