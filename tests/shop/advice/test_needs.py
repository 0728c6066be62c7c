import pytest
from hypothesis import given
from hypothesis import strategies as st

from caifeng.shop.analysis.advice import uses
from caifeng.shop.analysis.advice.needs import read_need
from caifeng.shop.analysis.vocabulary import vocabulary


def read(text):
    return read_need(text, vocabulary())


def names(demands):
    return " ".join(own.name for own in demands)


@pytest.mark.parametrize(
    ("text", "kind", "aspects"),
    [
        ("3000以内 拍照好 续航长的手机", "手机", "拍照 续航"),
        ("拍照效果好续航长的手機", "手机", "拍照 续航"),
        ("手机 电池耐用", "手机", "续航"),
        ("手机电池耐用", "手机", "续航"),
        ("存照片的硬盘", "硬盘", ""),
        ("测得准的血压计", "血压计", "精度"),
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
    assert "婴儿" in read("婴儿用的洗衣液").required[0].words


@pytest.mark.parametrize(
    ("text", "words", "required"),
    [
        ("我要一台惠普激光打印机 能自动双面", "惠普 打印机", {"激光", "自动双面"}),
        ("能测血脂的手环", "手环", {"血脂"}),
        ("能插U盘的音箱", "音箱", {"u盘"}),
        ("能侧投的投影仪", "投影仪", {"侧投"}),
        ("能声控录音的录音笔", "录音笔", {"声控"}),
        ("可以当充电宝的路由器", "路由器", {"充电宝"}),
        ("带数字小键盘的笔记本", "笔记本", {"数字", "键盘"}),
        ("有侧键的鼠标", "鼠标", {"侧键"}),
        ("有支付功能的手表", "手表", {"支付"}),
        ("有质感的鼠标", "鼠标", set()),
        ("带得动吃鸡的笔记本", "笔记本", set()),
        ("洗澡时用的音箱", "音箱", {"防水"}),
        ("能调节角度的显示器支架", "支架", {"显示器", "角度"}),
        ("小米的插座 带USB", "小米 插座", {"usb"}),
        ("能放磁带的复读机", "复读机", {"磁带"}),
        ("配i5的主板", "主板", set()),
        ("不用安装的净水器", "净水器", {"不用安装"}),
        ("车里用的净化器", "净化器", {"车载"}),
        ("买台电脑", "电脑", set()),
        ("跑步不想带手机 要有GPS的手环", "手环", {"gps"}),
        ("能插手机卡的路由器", "路由器", {"插手机卡"}),
        ("小投影仪 能连手机", "投影仪", {"连手机"}),
        ("不用插电的投影仪", "投影仪", {"不用插电"}),
        ("120平 穿墙强的路由器", "路由器", {"双频"}),
        ("家里至少500兆宽带 路由器", "路由器", {"千兆"}),
        ("20平卧室 安静的空调", "空调", {"1.5匹"}),
        ("15平的客厅 空调", "空调", {"1.5匹"}),
        ("一家四口用的冰箱", "冰箱", {"400升以上"}),
        ("60岁老人用的手机", "手机", set()),
    ],
)
def test_only_names_are_searched_for_and_the_rest_is_demanded(text, words, required):
    need = read(text)
    assert (need.query.words, {own.name for own in need.required}, need.has_budget()) == (words, required, False)


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("16G内存的笔记本", ("gb", 16, None)),
        ("两万毫安的充电宝", ("毫安", 20000, None)),
        ("至少2T的移动硬盘", ("gb", 2048, None)),
        ("不超过1.5公斤的笔记本", ("公斤", None, 1.5)),
        ("60厘米高的保险柜", ("厘米", 60, 60)),
        ("四根天线的路由器", ("天线", 4, None)),
        ("75寸电视", ("英寸", 74.5, 75.9)),
        ("24寸显示器", ("英寸", 23.5, 24.9)),
    ],
)
def test_an_amount_is_a_bound_and_its_noun_asks_for_no_praise(text, bounds):
    need = read(text)
    assert ([(own.unit, own.least, own.most) for own in need.required], need.aspects) == ([bounds], ())


@pytest.mark.parametrize(
    ("text", "preferred"),
    [
        ("氮化镓充电器", "氮化镓"),
        ("黑色的键盘", "黑色"),
        ("笔记本用的内存条", "笔记本"),
        ("配锐龙的内存条", "锐龙"),
        ("弯头的数据线", "弯头"),
        ("ipad用的钢化膜", "ipad 苹果 钢化膜"),
    ],
)
def test_what_describes_the_goods_is_preferred(text, preferred):
    need = read(text)
    assert (names(need.preferred), need.aspects, need.liked) == (preferred, (), ())


def test_a_size_before_the_goods_is_a_wish():
    assert [read(text).wishes for text in ("小冰箱", "大电视", "噪音小的冰箱")] == [{"capacity": -1}, {"screen": 1}, {}]


def test_an_age_says_whom_it_is_for():
    needs = [read(f"{age}岁用的手表") for age in (7, 30, "七十")]
    assert [names((*own.required, *own.preferred)) for own in needs] == ["儿童", "", "老人"]


def test_a_use_is_read_as_what_it_takes_of_that_kind():
    need = read("给奶奶买的手机 字大")
    assert (need.query.words, need.wishes, need.aspects, need.liked) == ("手机", {"screen": 1}, ("续航",), ())
    assert read("打游戏的显示器").wishes == {"refresh": 1}


@pytest.mark.parametrize(
    ("text", "kind", "partner"), [("键盘 配ipad", "键盘", "ipad"), ("华为手机用的耳机", "耳机", "华为")]
)
def test_what_goods_are_to_work_with_is_neither_their_kind_nor_their_brand(text, kind, partner):
    need = read(text)
    assert (need.query.words, need.query.brand, need.preferred[0].name) == (kind, None, partner)


def test_any_of_several_brands_will_do():
    need = read("小米或者华为的手机")
    assert (need.query.words, need.query.brand, need.required[0].words) == ("手机", None, ("小米", "华为"))


def test_a_refused_feature_is_shunned_and_one_that_does_not_matter_is_not():
    assert (names(read("不要曲面屏的显示器").refused), read("不需要防水的耳机").is_specific()) == ("曲面屏", False)


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("鼠标 两百块", 160, 240),
        ("两三千的平板", 2000, 3000),
        ("一千多的平板", 1000, 2000),
        ("手机 2500", 2000, 3000),
        ("手机 一千出头", 1000, 1300),
    ],
)
def test_budgets_as_they_are_spoken(text, least, most):
    query = read(text).query
    assert (query.least, query.most, query.words) == (least, most, query.kind)


def test_a_round_number_beside_a_brand_is_a_model():
    assert not read("惠普 2600 打印机").has_budget()


@pytest.mark.parametrize("use", uses.every(), ids=lambda use: (use.asked_by or use.amount).split()[0])
def test_each_use_names_known_kinds_and_means_something_for_them(use):
    known = vocabulary()
    assert set(use.of.split()) <= {*known.department, *known.department.values()}
    for kind in known.department.keys() & use.of.split() if use.means else ():
        need = read(f"{use.means} {kind}")
        assert (bool(need.aspects or need.wishes or need.required), need.liked) == (True, ())


def test_a_feature_is_a_must_have_unless_it_is_judged():
    assert (names(read("蓝牙耳机").required), read("蓝牙耳机").aspects) == ("蓝牙", ())
    assert (read("蓝牙稳定的耳机").required, read("蓝牙稳定的耳机").aspects) == ((), ("信号",))


PIECES = "手机 耳机 书 苹果 小米 或 配 不要 ipad 红轴 游戏 的 两三千 0 00多 2500 4k 以上 万 毫安 ( + \\".split()


@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=8).map("".join))
def test_any_need_is_read_with_a_possible_budget_and_no_empty_word(text):
    need = read(text)
    demands = *need.required, *need.preferred, *need.refused
    assert all((*need.liked, *need.shunned, *(word for own in demands for word in own.words)))
    assert (need.query.most or 0) >= 0


@given(st.lists(st.sampled_from(["拍照好", "续航长", "屏幕清晰", "信号好"]), unique=True), st.sampled_from(" ，、"))
def test_every_wish_is_read_however_they_are_parted(wishes, mark):
    need = read(mark.join([*wishes, "手机"]))
    assert (need.aspects, need.query.words) == (tuple(wish[:2] for wish in wishes), "手机")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *((text, None) for text in ("20寸登机箱", "飞机箱", "阳台灯", "吧台灯")),
        *(("小风扇", "风扇"), ("主机箱", "机箱"), ("化妆台灯", "台灯"), ("蓄电池", "电池"), ("微单数码相机", "相机")),
    ],
)
def test_a_kind_is_not_read_from_characters_that_only_happen_to_meet(text, kind):
    assert read(text).query.kind == kind
