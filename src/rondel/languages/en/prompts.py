"""The English that a model is shown before it writes."""

import re
from collections.abc import Sequence
from itertools import chain

from rondel.languages.en.anthology import anthology
from rondel.languages.en.diction import SMALL_WORDS
from rondel.languages.meter import Meter

# The heading that each voice's poems stand under, in training and in writing.
VOICES = {
    "modern": "New Poems",
    "light": "Light Verse",
    "warm": "Verses for Occasions",
    "classic": "The Golden Treasury",
}
OCCASION = re.compile(
    r"\b(birthday|wedding|anniversary|engagement|retir(ement|ing)|graduat(ion|ing)|christening|housewarming|funeral"
    r"|farewell|congratulations|sympathy|condolences|in memory of|thank[ -]you|get well|good luck|new baby"
    r"|(mother|father)['’]?s['’]? day|valentine|christmas|hanukkah|diwali|eid|easter|thanksgiving|new year)s?\b",
    re.I,
)
ANTHOLOGY = "The Project Gutenberg EBook of Georgian Poetry 1913-1915"
# The words that a model expects after this are related to the topic. It is compared with `ANY_TOPIC`.
RELATED_WORDS = (
    "Words and images for a poem about a kitchen: bread, steam, kettle, warm, spoon\n"
    "Words and images for a poem about {}:"
)
ANY_TOPIC = "anything"
EXAMPLES = {
    "iambic": """Windfalls

The rain has left the orchard dark and sweet,
And every branch is heavy with a load
Of apples that will soften at my feet
Before the wagon climbs the valley road.
Whoever set these trees could never know
What hands would lift the ladder, or how long
A root remembers what it learned of snow.""",
    "short iambic": """Windfalls

The rain has left the orchard sweet,
And bent the branches down so low
That apples soften at my feet
Among the weeds I meant to mow.
Whoever set these trees is gone,
And yet the wagon rumbles on.""",
    "trochaic": """Windfalls

Rain has left the orchard sweet,
Bending every branch so low
Apples soften at my feet
In the weeds I meant to mow.
He that set the trees is gone;
Still the wagon rumbles on.""",
    "anapestic": """Windfalls

It has rained on the orchard for most of the night,
And the branches are bent to the ground with a load
Of the apples that shine in the earliest light
As the wagon comes groaning its way up the road.""",
    "limerick": """The Baker

A baker who lived by the sea
Put a spoonful of yeast in his tea.
He arose from his chair
And he hung in the air
Till they lowered him, just after three.

The Heron

A heron with very cold feet
Used to wade in the fountain for heat.
When they said, It is ice,
He ignored the advice,
And he stands to this day in the street.""",
    "dactylic": """Windfalls

Rain has been falling all night on the orchard,
Bending the branches and soaking the ground.
Under the ladder the apples are lying,
Softening slowly with never a sound.""",
    "": """Windfalls

After the long rain
One apple drops through the leaves
And wakes the old dog.

The Well

Far down in the dark
My bucket breaks a white cloud
And brings up water.""",
}
# For a model that has not been taught what the rows in brackets are for.
NOTED_EXAMPLE = """Marcus Leaves the Bakery

[1: He has made our bread for nine years.]
For nine years running, Marcus made our bread.
[2: He always started work at four.]
He came to light the ovens up at four,
While all the rest of us were still in bed,
[Was: And he left a trail of flour all over the floor.]
And left a trail of flour across the floor.
[2: He is moving to Dublin to open his own shop.]
He's off to Dublin now, and there he'll own
A shop that has his name above the sign.
[Was: We're sure that once people get to know about his buns,]
We're sure that once his buns are better known,
His neighbors will be glad to stand in line."""
# In the other voices the examples are the anthology's, by title.
SAMPLES = {
    "modern": {
        "iambic": "the laundromat",
        "short iambic": "a windmill",
        "trochaic": "morning",
        "anapestic": "a gallop",
    },
    "light": {"iambic": "a lazy dragon", "short iambic": "the printer", "trochaic": "a hamster"},
    "warm": {"iambic": "a wedding day", "short iambic": "a valentine", "trochaic": "for the newlyweds"},
}
_SUBJECTS = """
a balcony; a barn; a canal; a chimney; a courtyard; a crossroads; a ditch; a doorstep; a farmhouse; a fountain;
a gate; a hayloft; a hillside; a hotel; a jetty; a meadow; a pasture; a playground; a quarry; a rooftop;
a staircase; a valley; a village; a window; a badger; a blackbird; a deer; a hawk; a hare; a lamb; a moth; an otter;
a salmon; a seal; a sparrow; a swan; a birch; clover; ivy; lilac; moss; a pear tree; poppies; a willow; a blanket;
a bell; a coat; a ladder; a mailbox; a rowboat; a suitcase; a wheelbarrow; dusk; dawn; drizzle; hail; the thaw;
January; June; September; Sunday; absence; comfort; a dream; farewell; home; mending; a neighbor; rest; a stranger;
a visit; a walk"""
SUBJECTS = [subject.strip() for subject in _SUBJECTS.split(";")]  # for a poem that is given no topic


def voice_for(topic: str, form_name: str) -> str:
    """The voice of a poem that was asked for in none."""
    return "light" if form_name == "limerick" else "warm" if OCCASION.search(topic) else "modern"


def example(voice: str, meter: Meter) -> str:
    """A base model continues a document, so it is shown the opening of an anthology in the meter that it must keep."""
    short = {
        "iambic": "short iambic" if meter.length < 5 else "",
        "anapestic": "limerick" if meter.length < 4 else "",
    }
    kind = ("anapestic" if meter.triple else "iambic") if meter.pattern else short.get(meter.foot) or meter.foot
    poem = EXAMPLES[kind]
    if title := SAMPLES.get(voice, {}).get(kind):
        poem = "\n".join([heading(title), "", *chain(*dict(anthology(voice))[title])])
    return f"{ANTHOLOGY if voice == 'classic' else VOICES[voice]}\n\n{poem}\n\n"


def fact_note(facts: Sequence[str], lines: int) -> str:
    """A row that a model is shown just before the lines that are to say these facts."""
    return f"[{lines}: {' '.join(facts)}]"


def as_prose(title: str, facts: Sequence[str]) -> str:
    """What stands before a poem that is read as prose."""
    return f"{heading(title)}. {' '.join(facts)}\n\nIn other words:"


def mending_note(line: str) -> str:
    """The same, before a line that is to be mended."""
    return f"[Was: {line}]"


def noted_example(meter: Meter) -> str:
    return NOTED_EXAMPLE


def heading(topic: str) -> str:
    """The topic as a title."""
    words = topic.split()
    return (
        " ".join(w if at and w.lower() in SMALL_WORDS else w[0].upper() + w[1:] for at, w in enumerate(words))
        or "Lines"
    )
