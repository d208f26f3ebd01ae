"""Topics for the benchmarks of poems: eight each that are plain, abstract, comic, a name and an occasion."""

DEVELOPMENT = """a rusty bicycle; the first snow; a beehive; the harbor at night; baking bread; an old oak; a freight train; the desert
jealousy; patience; homesickness; forgiveness; ambition; silence; doubt; freedom
a cat who hates Mondays; my missing sock; a cowardly knight; burnt toast; a pig on a diet; the dentist; a snoring husband; a forgetful ghost
Cleopatra; Venice; Mozart; my sister Clara; Noah; the Mississippi; Galileo; Scotland
a tenth birthday; a wedding toast; a teacher's retirement; a new baby; moving house; New Year's Eve; a funeral; get well soon"""  # noqa: E501


def topics(listed: str) -> list[str]:
    return [topic for row in listed.splitlines() for topic in row.split("; ")]
