"""The things that a topic may be likened to. They can be seen or touched, so that the likeness is an image."""

_THINGS = """
river, well, tide, harbor, lighthouse, anchor, raft, ferry, shipwreck, sail, compass, net, hook, oar, bridge, island,
reef, shell, pearl, wave, whirlpool, flood, waterfall, frozen lake, pond, spring, marsh, glacier, iceberg, desert,
mountain, cliff, cave, canyon, volcano, avalanche, quarry, mine, fossil, pebble, boulder, meadow, forest, jungle,
orchard, garden, greenhouse, vineyard, seed, root, vine, weed, thorn, nettle, thistle, willow, oak, acorn, hedge,
harvest, plow, scarecrow, haystack, barn, mill, fence, gate, path, crossroads, maze, tunnel, ladder, staircase, attic,
cellar, locked room, empty house, window, door, threshold, chimney, hearth, roof, wall, tower, fortress, prison, cage,
ruin, cathedral, library, museum, theater, market, inn, waiting room, station, foreign country, border, city,
graveyard, candle, lantern, lamp, match, ember, bonfire, furnace, forge, spark, torch, shadow, mirror, lens, prism,
telescope, comet, star, moon, eclipse, sunrise, storm, fog, cloud, wind, frost, snowfall, drought, rainbow, echo,
bell, drum, fiddle, piano, flute, harp, trumpet, choir, orchestra, lullaby, dance, carnival, circus, puppet, mask,
carousel, kite, balloon, swing, tightrope, parachute, clock, hourglass, pendulum, magnet, scale, sieve, funnel, key,
lock, hinge, nail, hammer, anvil, chisel, knife, blade, needle, thread, knot, rope, chain, loom, quilt, blanket,
curtain, veil, old coat, borrowed coat, glove, shoe, pocket, purse, coin, debt, ledger, suitcase, parcel, letter,
postcard, map, photograph, book, blank page, pencil, eraser, stain, scar, wound, bruise, splinter, fever, medicine,
poison, bandage, crutch, cradle, pillow, kettle, oven, loaf, feast, onion, lemon, peach, apple, wine, cup,
cracked cup, jar, bottle, bucket, basket, broom, drawer, cupboard, umbrella, tent, wheel, wagon, train, engine,
bicycle, arrow, shield, trap, battlefield, siege, sparrow, crow, owl, hawk, swallow, heron, peacock, parrot, magpie,
vulture, nest, egg, feather, moth, spider, web, bee, beehive, wasp, ant, snail, worm, firefly, snake, tortoise, fish,
eel, whale, octopus, wolf, fox, bear, lion, tiger, stray cat, old dog, wild horse, mule, goat, mouse, mole, deer,
thief, pickpocket, smuggler, spy, beggar, pilgrim, stranger, guest, lodger, landlord, neighbor, tyrant, judge, jailer,
soldier, sentry, messenger, merchant, gambler, miser, magician, juggler, clown, actor, painter, sculptor, weaver,
tailor, carpenter, mason, gardener, shepherd, hunter, fisherman, sailor, cook, nurse, surgeon, midwife, teacher,
child, widow, ghost, giant, dragon, sleepwalker
"""
THINGS = tuple(thing.strip() for thing in _THINGS.split(","))
