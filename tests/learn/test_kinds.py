import numpy as np

from caifeng.learn import ngrams
from caifeng.learn.characters import Characters
from caifeng.learn.kinds import Kinds


def test_telling_pairs_decide_and_shared_ones_do_not():
    texts = ["房间很好", "屏幕很好", "剧情很好"] * 30
    kinds = Kinds.from_arrays(Kinds.learn(texts, np.array([1, 2, 0] * 30), np.ones(90), 16).arrays())
    asked = Characters(["这屏幕不行", "房间太小", "很好", "", "剧情"])
    assert kinds.of(asked, ngrams.slots(asked, 16)).tolist() == [2, 1, 0, 0, 0]
