from hypothesis import given
from hypothesis import strategies as st

from caifeng.linking import Evidence, Matcher, conflict, group
from caifeng.records import Decision


def weigh(left, right):
    gap = abs(left - right)
    yield conflict("far") if gap > 3 else Evidence("near", 10 - gap)


NEAR = Matcher(lambda _: ["all"], weigh, threshold=7, margin=0)
points = st.lists(st.integers(0, 20), min_size=2, max_size=12)


@given(points)
def test_every_record_has_one_group_and_no_chain_joins_a_conflict(values):
    groups = group(NEAR, dict(enumerate(values)))
    assert sorted(n for members in groups for n in members) == list(range(len(values)))
    assert all(abs(values[a] - values[b]) <= 3 for members in groups for a in members for b in members)


@given(points, st.sampled_from(["join", "split"]))
def test_the_newest_decision_stands(values, verdict):
    older = Decision("split" if verdict == "join" else "join", 0, 1)
    groups = group(NEAR, dict(enumerate(values)), [Decision(verdict, 0, 1), older])
    assert any({0, 1} <= set(members) for members in groups) == (verdict == "join")


def test_more_copies_than_a_block_holds_are_one_group():
    assert len(group(NEAR, dict.fromkeys(range(500), 4))) == 1
