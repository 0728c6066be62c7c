from datetime import datetime, timedelta

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from caifeng.news.detection import detect
from caifeng.news.heat import hot_list
from caifeng.news.linkage import average_linkage
from caifeng.records import BEIJING, Article

NOON = datetime(2024, 5, 1, 12, tzinfo=BEIJING)
STORM = "台风今天清晨在望潮市登陆，沿海渔船已经全部回港，中小学明天停课。"


@given(st.integers(2, 30), st.integers(0, 1000))
def test_linkage_agrees_with_scipy(size, seed):
    distances = pdist(np.random.default_rng(seed).random((size, 2)))
    ours = average_linkage((2 - squareform(distances)).astype(np.float32), np.ones(size, np.float32), 1.7)
    theirs = fcluster(linkage(distances, "average"), 0.3, "distance")
    assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()


def test_thirty_reposts_are_one_story_with_the_earliest_source_first():
    copies = [Article(text=STORM, site=f"s{n}", published=NOON - timedelta(minutes=n)) for n in range(30)]
    [topic] = hot_list({"t1": copies})
    [story] = topic.stories
    assert (len(story.sources), story.sources[0]) == (30, "s29")


def test_newer_is_hotter_and_old_is_left_out():
    topics = {f"t{days}": [Article(text=STORM, published=NOON - timedelta(days))] for days in (3, 0, 9)}
    assert [topic.id for topic in hot_list(topics, 7)] == ["t0", "t3"]


def test_stories_without_words_or_dates_get_topics_of_their_own():
    assert detect([]) == []
    assert detect([Article(text="！"), Article(text="？")]) == [[0], [1]]


def test_a_known_topic_is_never_split():
    assert detect([Article(text=STORM), Article(text="球队夺得联赛冠军")], {0: 7, 1: 7}) == [[0, 1]]
