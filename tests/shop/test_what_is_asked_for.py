"""Search and advice answer with the thing that was asked for, and at its price."""

from datetime import datetime
from decimal import Decimal

import pytest

from caifeng.records import BEIJING, Offer
from caifeng.store import records

TAGS = {"质量很好": 50}


@pytest.fixture
def stock(db):
    def add(*rows):
        offers = [
            Offer(**{"id": title, "title": title, "price": Decimal(price), "review_tags": TAGS, **dict(*more)})
            for title, price, *more in rows
        ]
        records.add(db, records.pack(offers, "test", datetime.now(BEIJING)))

    return add


@pytest.fixture
def shop(workspace):
    return workspace.shop


def prices(answer):
    return [[own.offer.price for own in product.listings] for product in answer.results]


def picks(advice):
    return [pick.cheapest.offer.price for pick in advice.picks]


@pytest.mark.parametrize("sort", ["relevance", "price"])
def test_title_and_price_are_those_of_one_offer_in_the_variant_asked_for(stock, shop, sort):
    asked = "Apple iPhone 11 128GB 黑色 手机"
    stock(("Apple iPhone 11 64G 美版有锁 手机", 3900), ("Apple iPhone 11 128G 二手 手机", 4100), (asked, 5700))
    stock(("Apple iPhone 11 64G 白色 手机", 5400), ("Apple iPhone 11 Pro 128G 手机", 5600))
    answer = shop.search("iPhone 11 128G", sort=sort)
    assert (answer.results[0].title, prices(answer)[0]) == (asked, [5700])
    assert prices(shop.search("iPhone 11 二手", sort=sort))[0] == [4100]


def test_a_sister_model_does_not_set_the_price(stock, shop):
    stock(("小米9 Pro 5G 8GB+256GB 手机", 3799), ("小米CC9 Pro 8GB+128GB 手机", 2799), ("小米9 6GB+128GB 手机", 2299))
    stock(("三星 Galaxy S10 8GB+128GB 手机", 5999), ("三星 Galaxy S10+ 8GB+128GB 手机", 6999))
    asked = {"小米9 Pro 5G 手机": [[3799]], "小米9": [[2299]], "三星S10+": [[6999]], "三星S10": [[5999]], "三星S20": []}
    assert {query: prices(shop.search(query, sort="price")) for query in asked} == asked


@pytest.mark.parametrize(
    ("query", "real", "lookalike"),
    [
        ("打印机", "青岚 L3100 彩色喷墨打印机", "墨友 适用青岚L3100打印机墨水 黑色 70ml"),
        ("投影仪", "青岚 Z6 家用投影仪", "听涛 手机无线同屏器 高清hdmi连电视投影仪"),
        ("平板电脑", "青岚 M8 平板电脑 8英寸 3GB+32GB", "微软 Office 365 个人版 一年订阅 适用平板电脑"),
        ("机械键盘", "青岚 G20 机械键盘 青轴", "听涛 K1 机械手感键盘 发光游戏键盘"),
        ("无线鼠标", "青岚 M1 无线鼠标", "听涛 鼠标 无线蓝牙鼠标 办公鼠标 M116有线鼠标"),
    ],
)
def test_the_cheapest_is_no_supply_accessory_or_imitation(stock, shop, query, real, lookalike):
    stock((real, 300), (lookalike, 100))
    assert prices(shop.search(query, sort="price")) == [[300]]


def test_what_is_cheap_and_shelved_apart_is_not_the_goods(stock, shop):
    stock(*((f"青岚 T{n}0 电视", 1000 + n, {"category": "平板电视"}) for n in range(1, 12)))
    stock(("听涛 X6 高清智能电视 四核", 170, {"category": "影音娱乐"}))
    assert prices(shop.search("电视", sort="price"))[0] == [1001]


def test_what_is_very_cheap_and_ends_by_naming_other_goods_is_not_the_goods(stock, shop):
    stock(*((f"青岚 T{n}0 电视", 2000 + n) for n in range(1, 12)))
    stock(("电视机 智能电视 液晶电视 通用 机顶盒", 80), ("听涛 X6 迷你电视", 90))
    assert prices(shop.search("电视", sort="price"))[:2] == [[90], [2001]]


def test_an_area_or_an_age_is_no_model(stock, shop):
    stock(("网件 RAX120 路由器", 3000), ("水星 D19 双频路由器 大户型 穿墙", 150))
    stock(("三星 Galaxy A60 手机 6GB+64GB", 1400), ("天语 T2 老人手机 直板按键", 99))
    stock(("黑鲨 2 游戏手机 12GB+256GB 6.9英寸 5000mAh", 3899, {"review_tags": {"待机时间长": 900}}))
    assert picks(shop.recommend("120平 穿墙强的路由器")) == [150]
    assert picks(shop.recommend("60岁老人用的手机")) == picks(shop.recommend("老人用的手机")) == [99]


def test_a_room_calls_for_a_size_of_unit(stock, shop):
    stock(*((f"青岚 KFR-{n} {size}匹 空调", n * 100) for n, size in ((26, 1), (35, 1.5), (72, 3))))
    needs = "10平米的空调", "20平卧室 安静的空调", "四十平客厅用的空调"
    assert [picks(shop.recommend(need)) for need in needs] == [[2600], [3500], [7200]]


def test_a_must_have_is_met_or_there_is_no_pick_and_the_reason_is_given(stock, shop, run):
    stock(("小米 手环4 心率监测", 169), ("听涛 B2 手环 不支持血压", 80))
    advice = shop.recommend("能测血压的手环")
    assert (advice.picks, advice.lack, advice.unmet) == ([], "must-have", ("血压",))
    assert "is said to have: 血压" in run("shop", "recommend", "能测血压的手环").out
    stock(("青岚 B9 手环", 200, {"specs": {"功能": "计步，血压监测"}, "review_tags": {}}))
    assert picks(shop.recommend("能测血压的手环")) == [200]


def test_the_offer_shown_has_the_must_have_and_not_what_is_refused(stock, shop):
    stock(("小米 手环4 标准版", 169), ("小米 手环4 NFC版", 229))
    stock(
        ("Apple iPhone 11 256G 有锁 手机", 4000),
        ("Apple iPhone 11 64G 手机", 5400),
        ("Apple iPhone 11 256G 手机", 6700),
    )
    assert picks(shop.recommend("能刷公交卡的手环")) == [229]
    assert picks(shop.recommend("256G的苹果手机 不要有锁的")) == [6700]


def test_a_highest_price_holds_in_advice(stock, shop, run):
    stock(("华为 P70 手机 8GB+128GB", 4000), ("小米 14 手机 8GB+128GB", 2000))
    assert picks(shop.recommend("5000以内的手机", most=3000)) == [2000]
    assert len(run("shop", "recommend", "手机", "--max-price", "3000", "--json").rows[0]["picks"]) == 1


@pytest.mark.parametrize(
    ("need", "real", "lookalike"),
    [
        ("能无线充电的手机", "小米9 手机 无线闪充", "华为 P30 手机 赠华为无线充"),
        ("带光驱的台式机", "戴尔 V3470 台式机 i5 8G 1T DVD光驱", "联想 E75 台式机 可加DVD光驱"),
        ("有耳机孔的手机", "小米 8 手机 3.5mm耳机接口", "酷派 26 手机 AKG耳机礼盒版"),
        ("客服用的耳机", "青岚 H1 话务耳机", "听涛 G8 定制耳机 外观联系客服"),
        ("600W的电源", "青岚 G6 电源 额定600W", "听涛 680 电源 额定500W峰值600W"),
        ("不带屏幕的音箱", "小米 L06 音箱", "小度 1S 触屏音箱"),
        ("苹果手机用的U盘", "青岚 A6 苹果U盘 iPhone 手机电脑两用", "听涛 C3 Type-C U盘 支持苹果MacBook"),
    ],
)
def test_a_gift_an_extra_or_a_part_of_a_word_does_not_meet_a_need(stock, shop, need, real, lookalike):
    stock((real, 300), (lookalike, 200))
    assert picks(shop.recommend(need)) == [300]


def test_a_low_budget_does_not_buy_goods_for_another_purpose(stock, shop):
    stock(("青岚 C1 儿童相机", 200), ("佳能 G7 相机", 3000))
    assert [picks(shop.recommend(need)) for need in ("五百以内的相机", "五百以内的儿童相机")] == [[], [200]]


def test_a_bargain_is_not_marked_down_for_its_price(stock, shop):
    stock(("小米 9 手机 骁龙855 8GB+128GB", 1400, {"review_tags": {"质量很好": 80}}))
    stock(("华为 P30 手机 麒麟980 8GB+128GB", 3900), ("OPPO K1 手机 骁龙660 4GB+64GB", 1300))
    found = shop.recommend("四千以内的手机").picks
    assert [(pick.cheapest.offer.price, pick.humble) for pick in found] == [(1400, False), (3900, False), (1300, True)]


def test_without_a_budget_the_dearest_by_far_does_not_lead(stock, shop):
    stock(("佳能 C3020 打印机", 15000, {"review_tags": {"质量很好": 80}}))
    stock(("惠普 M126 打印机", 1200), ("兄弟 L2500 打印机", 1300))
    assert [picks(shop.recommend(need))[0] for need in ("打印机", "两万以内的打印机")] == [1300, 15000]


@pytest.mark.parametrize(
    ("need", "real", "lookalike"),
    [
        ("家里用的UPS", "青岚 K5 UPS 家用后备式", "听涛 R3 路由器 可接UPS"),
        ("单反相机包", "青岚 B2 帆布单反相机包", "佳能 1500D 单反相机"),
        ("财务用的装订机", "青岚 Z8 财务装订机", "听涛 财务装订铆管"),
        ("登机箱", "青岚 D2 万向轮登机箱", "听涛 侧透电脑机箱"),
        ("舞台灯", "青岚 W3 LED舞台灯", "听涛 护眼台灯"),
        ("防滑的瑜伽垫", "青岚 Y1 防滑瑜伽垫", "听涛 防滑瑜伽垫清洁喷雾"),
    ],
)
def test_goods_that_no_list_holds_are_known_by_their_titles(stock, shop, need, real, lookalike):
    stock((real, 300), (lookalike, 200))
    assert picks(shop.recommend(need)) == [300]


def test_goods_that_no_list_holds_are_known_by_the_shops_category(stock, shop):
    stock(("青岚 T2 跳绳计数器款", 30, {"category": "跳绳/拉力器"}), ("听涛 跳绳收纳袋", 20, {"category": "收纳"}))
    assert picks(shop.recommend("五十以内的跳绳")) == [30]


def test_half_the_name_of_such_goods_is_not_enough(stock, shop):
    stock(("青岚 P4 手机背夹电池 5000毫安", 100))
    assert shop.recommend("手机用的散热背夹").lack == "products"


@pytest.mark.parametrize(
    ("need", "real", "lookalike"),
    [
        ("带RGB灯的散热器", "青岚 L3 散热器 RGB版", "听涛 F1 散热器"),
        ("一级能效的热水器", "青岚 E6 热水器 1级能效", "听涛 E5 热水器 3级能效"),
        ("能用指纹打开的保险柜", "青岚 X4 指纹保险柜", "听涛 X2 保险柜 钥匙打开"),
        ("防摔的移动硬盘", "青岚 H3 移动硬盘 抗摔", "听涛 A3 移动硬盘"),
        ("看4K电影的电视盒子", "青岚 W3 电视盒子 4K", "听涛 W1 电视盒子 海量电影"),
    ],
)
def test_a_seller_may_word_a_demand_otherwise(stock, shop, need, real, lookalike):
    stock((real, 300), (lookalike, 200))
    assert picks(shop.recommend(need)) == [300]


def test_the_name_of_a_specification_counts_where_no_offer_makes_a_plain_claim(stock, shop):
    stock(("青岚 S1 碎纸机", 300, {"specs": {"连续碎纸时间": "10分钟"}}))
    stock(("听涛 S2 碎纸机", 200, {"specs": {"连续碎纸时间": "其他"}}))
    assert picks(shop.recommend("能连续碎纸的碎纸机")) == [300]
    stock(("远山 S3 碎纸机 连续碎纸30分钟", 400))
    assert picks(shop.recommend("能连续碎纸的碎纸机")) == [400]
