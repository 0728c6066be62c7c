import pytest
from hypothesis import given
from hypothesis import strategies as st

from caifeng.shop.advice.needs import read_need
from caifeng.shop.vocabulary import vocabulary


def read(text):
    return read_need(text, vocabulary())


@pytest.mark.parametrize(
    ("text", "kind", "aspects"),
    [
        ("3000以内 拍照好 续航长的手机", "手机", "拍照 续航"),
        ("拍照效果好续航长的手機", "手机", "拍照 续航"),
        ("手机 电池耐用", "手机", "续航"),
        ("手机电池耐用", "手机", "续航"),
        ("充电快的手机", "手机", "充电"),
        ("音质好的耳机", "耳机", "音质"),
        ("键盘手感好的笔记本", "笔记本", "按键 手感"),
        ("手感好的机械键盘", "键盘", "手感"),
        ("声音小的冰箱", "冰箱", "噪音"),
        ("phone with a good camera", "手机", "拍照"),
        ("light laptop under 5000", "笔记本", "便携"),
        ("性价比高屏幕好的手机", "手机", "价格 屏幕"),
        ("不要太贵 不卡的手机 拍照无所谓", "手机", "价格 性能"),
        ("手机 with good camera and long battery life", "手机", "拍照 续航"),
    ],
)
def test_the_kind_is_told_from_the_aspects(text, kind, aspects):
    need = read(text)
    assert (need.query.kind, need.aspects) == (kind, tuple(aspects.split()))


@pytest.mark.parametrize(
    ("text", "wishes", "aspects"),
    [
        ("屏幕大的手机", {"screen": 1}, ""),
        ("小屏手机", {"screen": -1}, "便携"),
        ("屏幕不要太大的手机", {"screen": -1}, "便携"),
        ("声音大的手机", {"loudness": 1}, ""),
        ("声音小一点的冰箱", {"loudness": -1}, "噪音"),
        ("大容量冰箱", {"capacity": 1}, ""),
        ("容量大的充电宝", {"battery": 1}, "续航"),
        ("大容量u盘", {"storage": 1}, "存储"),
        ("重量轻 内存大的笔记本", {"weight": -1, "memory": 1}, "便携 性能"),
        ("打游戏的笔记本", {"graphics": 1}, "性能"),
        ("不玩游戏的笔记本", {}, ""),
        ("gaming laptop", {"graphics": 1}, "性能"),
        ("phone with a big screen", {"screen": 1}, ""),
    ],
)
def test_a_wish_has_a_direction_and_suits_the_kind(text, wishes, aspects):
    need = read(text)
    assert (need.wishes, need.aspects, need.query.words) == (wishes, tuple(aspects.split()), need.query.kind)


def test_the_budget_and_a_refused_brand_are_lifted():
    need = read("推荐一款3000以内的手机，不要苹果")
    assert (need.query.most, need.query.words, need.query.brand, need.without) == (3000, "手机", None, ("苹果",))


def test_a_setting_is_not_searched_for_but_a_user_is():
    assert (read("卧室用 省电的空调").query.words, read("打游戏用的笔记本").query.words) == ("空调", "笔记本")
    assert "婴儿" in read("婴儿用的洗衣液").query.words


def test_a_feature_is_searched_for_unless_it_is_judged():
    assert (read("蓝牙耳机").query.words, read("蓝牙耳机").aspects) == ("蓝牙耳机", ())
    assert (read("蓝牙稳定的耳机").query.words, read("蓝牙稳定的耳机").aspects) == ("耳机", ("信号",))
    assert read("静音的1.5匹空调").query.words == "1.5匹空调"


@given(st.lists(st.sampled_from(["拍照好", "续航长", "屏幕清晰", "信号好"]), unique=True), st.sampled_from(" ，、"))
def test_every_wish_is_read_however_they_are_parted(wishes, mark):
    need = read(mark.join([*wishes, "手机"]))
    assert (need.aspects, need.query.words) == (tuple(wish[:2] for wish in wishes), "手机")
