from decimal import Decimal

import pytest

from caifeng.records import Offer
from caifeng.shop.matching import profile, relate
from caifeng.shop.search import OfferIndex

PHONE = "华为 P70 手机 8GB+128GB 黑色"


@pytest.mark.parametrize(
    ("title", "relation"),
    [
        ("【限时直降】HUAWEI P70 8+128G 手机 白色", "same"),
        (PHONE + " 送手机壳", "same"),
        ("华为 P70 手机 8GB+256GB 黑色", "variant"),
        (PHONE + " 两台装", "variant"),
        ("华为 P70 手机壳 黑色", "different"),
        ("华为 P70 Pro 手机 8GB+128GB 黑色", "different"),
        ("华为 P60 手机 8GB+128GB 黑色", "different"),
        ("小米 P70 手机 8GB+128GB 黑色", "different"),
    ],
)
def test_relation_either_way_round(title, relation):
    ours, theirs = profile(Offer(title=PHONE)), profile(Offer(title=title))
    assert relate(ours, theirs)[0] == relate(theirs, ours)[0] == relation


def test_search_knows_aliases_accessories_and_budgets():
    index = OfferIndex(
        [
            Offer(title="华为手机壳", price=Decimal(20)),
            Offer(title="HUAWEI P70 手机", price=Decimal(4000)),
            Offer(title="华为 P60 手机"),
            Offer(title="电饭煲"),
        ]
    )
    assert [n for n, _ in index.search("华为手机")][-1] == 0
    assert [n for n, _ in index.search("5000以内 huawei")] == [1, 0]
    assert index.search("冰箱") == []
