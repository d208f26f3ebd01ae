"""A name for a new tune, in the manner of the old books."""

import random

QUALITIES = """
Borrowed Broken Copper Crooked Drowsy Empty Frosty Hidden Idle Lame Last Leaky Long Lost Mossy Narrow Painted Patched
Quiet Restless Rusty Salty Second Silver Stubborn Tangled Thirsty Wandering Wet Windy
"""
THINGS = """
Anchor Anvil Apron Barrow Basket Bellows Boots Candle Chimney Churn Curlew Fiddle Gander Gate Heron Kettle Ladder
Lantern Latch Linnet Magpie Otter Pony Saddle Sixpence Spindle Teapot Thimble Weathercock Wren
"""
TRADES = """
Baker Carter Cobbler Cooper Drover Ferryman Hatter Mason Midwife Peddler Postman Saddler Tailor Thatcher
"""
PLACES = """
Alder Ash Barley Birch Bracken Bramble Clover Elder Fern Gorse Hawthorn Hazel Heather Juniper Larch Linden Nettle
Rowan Sorrel Teasel Thistle Willow
"""
GROUNDS = """
Bridge Common Crossing Ford Green Harbor Hill Hollow Lane Mill Quay Well
"""


def title_for(kind: str, seed: int) -> str:
    pick = random.Random(f"{kind} {seed}").choice

    def word(listed: str) -> str:
        return pick(listed.split())

    place = f"{word(PLACES)} {word(GROUNDS)}"
    if kind in ("waltz", "polka", "march", "rondo", "blues"):
        return f"{pick([place, f'{word(QUALITIES)} {word(THINGS)}'])} {kind.capitalize()}"
    if kind in ("hymn", "air"):
        return place if kind == "hymn" else f"{pick(['Leaving', 'Evening at', 'Rain on', 'The Road to'])} {place}"
    return pick(
        [
            f"The {word(QUALITIES)} {word(THINGS)}",
            f"The {word(TRADES)}'s {word(THINGS)}",
            f"The {word(THINGS)} at {place}",
        ]
    )
