"""The things that a topic may be likened to. They can be seen or touched, so that the likeness is an image."""

_KIND = """
river, well, tide, harbor, lighthouse, anchor, raft, ferry, sail, compass, oar, bridge, island, reef, shell, pearl,
wave, whirlpool, waterfall, frozen lake, pond, spring, glacier, iceberg, desert, mountain, cliff, cave, canyon,
volcano, quarry, mine, fossil, pebble, boulder, meadow, forest, orchard, garden, greenhouse, vineyard, seed, root,
vine, willow, oak, acorn, hedge, harvest, plow, haystack, barn, mill, fence, gate, path, crossroads, maze, tunnel,
ladder, staircase, attic, locked room, empty house, window, door, threshold, chimney, hearth, roof, wall, tower,
fortress, cathedral, library, museum, theater, market, inn, waiting room, station, foreign country, border, city,
candle, lantern, lamp, match, ember, bonfire, forge, spark, torch, shadow, mirror, lens, prism, telescope, comet,
star, moon, eclipse, sunrise, storm, fog, cloud, wind, frost, snowfall, rainbow, echo, bell, drum, fiddle, piano,
flute, harp, trumpet, choir, orchestra, lullaby, dance, carnival, carousel, kite, balloon, swing, tightrope,
parachute, clock, hourglass, pendulum, magnet, scale, sieve, funnel, key, lock, hinge, nail, hammer, anvil, chisel,
needle, thread, knot, rope, loom, quilt, blanket, curtain, veil, old coat, borrowed coat, glove, shoe, pocket,
suitcase, parcel, letter, postcard, map, photograph, book, blank page, pencil, eraser, medicine, bandage, cradle,
pillow, kettle, loaf, feast, onion, lemon, peach, apple, wine, cup, cracked cup, jar, bottle, bucket, basket, broom,
drawer, cupboard, umbrella, tent, wheel, wagon, train, engine, bicycle, arrow, shield, battlefield, sparrow, owl,
hawk, swallow, heron, nest, egg, feather, bee, beehive, firefly, tortoise, fish, whale, bear, lion, tiger, wild horse,
deer, pilgrim, stranger, guest, lodger, neighbor, judge, soldier, sentry, messenger, magician, juggler, actor,
painter, sculptor, weaver, tailor, carpenter, mason, gardener, shepherd, hunter, fisherman, sailor, cook, nurse,
surgeon, midwife, teacher, child, widow, giant, dragon
"""
# These suit grief or envy, and would be an insult to a person or a people.
_UNKIND = """
shipwreck, net, hook, flood, marsh, avalanche, jungle, weed, thorn, nettle, thistle, scarecrow, cellar, prison, cage,
ruin, graveyard, furnace, drought, circus, puppet, mask, knife, blade, chain, purse, coin, debt, ledger, stain, scar,
wound, bruise, splinter, fever, poison, crutch, oven, trap, siege, crow, peacock, parrot, magpie, vulture, moth,
spider, web, wasp, ant, snail, worm, snake, eel, octopus, wolf, fox, stray cat, old dog, mule, goat, mouse, mole,
thief, pickpocket, smuggler, spy, beggar, landlord, tyrant, jailer, merchant, gambler, miser, clown, ghost,
sleepwalker
"""
KIND, UNKIND = (tuple(thing.strip() for thing in listed.split(",")) for listed in (_KIND, _UNKIND))
