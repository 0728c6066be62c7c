import re

from hypothesis import example, given
from hypothesis import strategies as st

from caifeng.learn.characters import Characters
from caifeng.learn.phrases import Phrases


@given(
    st.lists(st.text("ab好", min_size=1, max_size=5), min_size=1, unique=True), st.lists(st.text("ab好c"), min_size=1)
)
@example(["aa"], ["aaaaaaa"])
@example(["aba", "ab", "b好", "好"], ["abab好"])
def test_it_finds_what_a_longest_first_regular_expression_finds(phrases, texts):
    characters = Characters(texts)
    due = re.finditer("|".join(sorted(phrases, key=len, reverse=True)), characters.joined)
    found = zip(*Phrases(phrases).find(characters), strict=True)
    assert list(found) == [(*match.span(), phrases.index(match[0])) for match in due]


def test_a_long_list_loses_no_phrase():
    phrases = [f"<{n}>" for n in range(30_000)]
    assert Phrases(phrases).find(Characters([*phrases, "<30000>"])).numbers.tolist() == list(range(30_000))
