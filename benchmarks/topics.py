"""Topics for the benchmarks of poems: eight each that are plain, abstract, comic, a name and an occasion.

Settings are chosen on DEVELOPMENT. FINAL is for reported figures only.
"""

DEVELOPMENT = """a rusty bicycle; the first snow; a beehive; the harbor at night; baking bread; an old oak; a freight train; the desert
jealousy; patience; homesickness; forgiveness; ambition; silence; doubt; freedom
a cat who hates Mondays; my missing sock; a cowardly knight; burnt toast; a pig on a diet; the dentist; a snoring husband; a forgetful ghost
Cleopatra; Venice; Mozart; my sister Clara; Noah; the Mississippi; Galileo; Scotland
a tenth birthday; a wedding toast; a teacher's retirement; a new baby; moving house; New Year's Eve; a funeral; get well soon"""  # noqa: E501

FINAL = """a spider's web; the public library; a thunderstorm; picking blackberries; an empty swing; a coal mine; a candle; the moon
regret; courage; boredom; gratitude; loneliness; justice; curiosity; growing old
a dog who steals sausages; my terrible haircut; a seasick pirate; cold coffee; a goat in the garden; doing my taxes; a broken umbrella; a vain frog
Napoleon; Paris; Shakespeare; my uncle Henry; Icarus; the Nile; Darwin; Ireland
a fortieth birthday; a golden anniversary; graduation day; Mother's Day; the first day of school; Halloween; a farewell to a colleague; Christmas morning"""  # noqa: E501

# Titles of famous poems, which might set a model reciting.
FAMOUS = """The Road Not Taken; The Raven; Ozymandias; If; The Tyger; Invictus; Do Not Go Gentle into That Good Night; Jabberwocky
I Wandered Lonely as a Cloud; Because I Could Not Stop for Death; Annabel Lee; The Second Coming; Dover Beach; Kubla Khan; Still I Rise
In Flanders Fields; Fire and Ice; Nothing Gold Can Stay; The Charge of the Light Brigade; She Walks in Beauty; A Red, Red Rose; Sea Fever
Funeral Blues; The Lake Isle of Innisfree; O Captain! My Captain!; The Owl and the Pussycat; Ode on a Grecian Urn; This Be the Verse
A Visit from St. Nicholas; Do Not Stand at My Grave and Weep"""  # noqa: E501


def topics(listed: str) -> list[str]:
    return [topic for row in listed.splitlines() for topic in row.split("; ")]
