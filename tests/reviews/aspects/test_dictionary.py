from hypothesis import given
from hypothesis import strategies as st

from caifeng.reviews.aspects import dictionary, lexicon
from caifeng.reviews.aspects.dictionary import Dictionary

SHOP = lexicon("shop")
USED = Dictionary(SHOP)


@given(st.lists(st.sampled_from("屏幕 不太好 刚好 性价 比 高 液晶 a1 , 。 、".split())).map("".join))
def test_the_words_are_the_whole_text(text):
    assert "".join(word.text for word in USED.words(text)) == text


def test_a_full_dictionary_forgets_and_reads_the_same(monkeypatch):
    text = "液晶屏幕不太好,但是性价比很高,物流刚好赶上"
    due = USED.words(text)
    monkeypatch.setattr(dictionary, "_MOST_REMEMBERED", 3)
    small = Dictionary(SHOP)
    assert small.words(text) == due
    assert len(small) <= 3
