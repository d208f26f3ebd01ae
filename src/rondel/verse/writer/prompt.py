"""What the model is shown before it writes, and which words it finds akin to the topic."""

import random
import zlib
from collections.abc import Sequence
from copy import copy
from typing import Literal

import numpy as np

from rondel.form import Form
from rondel.languages.en.tables import table
from rondel.languages.en.words import split_words
from rondel.languages.meter import Meter
from rondel.models import LanguageModel
from rondel.verse.voices import VOICES, anthology
from rondel.verse.writer.diction import LIGHT

# What a model has read. A voiced one has an adapter that ships, and an adapted one a style's. A generator is a style's
# own small network.
Schooling = Literal["pretrained", "voiced", "adapted", "generator"]

# A base model continues a document, so it is shown the opening of an anthology, in the meter that it is to keep.
ANTHOLOGY = "The Project Gutenberg EBook of Georgian Poetry 1913-1915"
STYLED = "Collected Poems\n\n"  # all that comes before the title, in a style's training and in its writing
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
# For a voiced model that is given no topic.
SUBJECTS = """
a balcony; a barn; a canal; a chimney; a courtyard; a crossroads; a ditch; a doorstep; a farmhouse; a fountain;
a gate; a hayloft; a hillside; a hotel; a jetty; a meadow; a pasture; a playground; a quarry; a rooftop;
a staircase; a valley; a village; a window; a badger; a blackbird; a deer; a hawk; a hare; a lamb; a moth; an otter;
a salmon; a seal; a sparrow; a swan; a birch; clover; ivy; lilac; moss; a pear tree; poppies; a willow; a blanket;
a bell; a coat; a ladder; a mailbox; a rowboat; a suitcase; a wheelbarrow; dusk; dawn; drizzle; hail; the thaw;
January; June; September; Sunday; absence; comfort; a dream; farewell; home; mending; a neighbor; rest; a stranger;
a visit; a walk"""
KIN = 60  # words related to the topic that are encouraged
KIN_BONUS = 2.0  # nats, for the closest of them
OWN_BONUS = 0.5  # for its own words, which are also sought until they are said


def prompt_for(schooling: Schooling, voice: str, topic: str, form: Form, meter: Meter) -> tuple[str, str]:
    """The part of the prompt that no poem may quote, and the title. A generator has only ever seen poems' lines."""
    if schooling == "generator":
        return "", ""
    if schooling == "voiced":
        return f"{VOICES[voice]}\n\n", heading(topic)
    if schooling == "adapted":
        return STYLED, heading(topic) if topic.strip() else numeral(form)
    return preamble(voice, meter), heading(topic)


def preamble(voice: str, meter: Meter) -> str:
    short = {
        "iambic": "short iambic" if meter.length < 5 else "",
        "anapestic": "limerick" if meter.length < 4 else "",
    }
    kind = short.get(meter.foot) or meter.foot
    example = EXAMPLES[kind]
    if title := SAMPLES.get(voice, {}).get(kind):
        example = "\n".join([heading(title), "", *next(one for one in anthology(voice) if one.title == title).lines])
    return f"{ANTHOLOGY if voice == 'classic' else VOICES[voice]}\n\n{example}\n\n"


def heading(topic: str) -> str:
    """The topic as a title."""
    words = topic.split()
    return " ".join(w if at and w.lower() in LIGHT else w[0].upper() + w[1:] for at, w in enumerate(words)) or "Lines"


def subject_for(seed: int) -> str:
    return random.Random(seed).choice(SUBJECTS.split(";")).strip()


def subject_in(draft: Sequence[str | None]) -> str:
    """A voiced model writes about its title, so a draft that has none is named for one of its words."""
    words = (word.key for line in draft for word in split_words(line or ""))
    return max((word for word in words if word not in LIGHT and "'" not in word), key=len, default="")


def numeral(form: Form) -> str:
    """With no topic, an adapted model is given a numbered section, as it would write about any word of a heading."""
    tens, ones = divmod(zlib.crc32(str(form).encode()) % 30, 10)
    return ("x" * (tens + 1) + ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"][ones]).capitalize()


def topic_bonuses(model: LanguageModel, schooling: Schooling, topic: str) -> dict[str, float]:
    """The topic's words, and those that the model expects far more in a description of it than of anything."""
    own = {word.key: OWN_BONUS for word in split_words(topic) if word.key not in LIGHT}
    if not own or schooling == "generator":
        return own

    def expected(subject: str) -> np.ndarray:
        lead = "Words and images for a poem about"
        prompt = f"{lead} a kitchen: bread, steam, kettle, warm, spoon\n{lead} {subject}:"
        logits = copy(model.network).start(model.encode(prompt))[1]  # another poem may be using its cache
        return np.asarray(logits - np.logaddexp.reduce(logits))

    here = expected(" ".join(topic.split()))
    lift = here - expected("anything")
    kin: dict[str, float] = {}
    for token in np.argsort(-(here + lift))[: 8 * KIN].tolist():
        word = model.tokenizer.decode([token]).strip()
        if lift[token] > 1 and len(word) > 2 and int(table("words").get(word, 0)) >= 10 and word not in LIGHT:
            kin.setdefault(word, KIN_BONUS * (1 - len(kin) / (2 * KIN)))
        if len(kin) == KIN:
            break
    return kin | own
