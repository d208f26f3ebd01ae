"""What the model is shown before it writes, and which words it finds akin to the topic."""

from collections.abc import Sequence

import numpy as np

from rondel.runtime import LanguageModel
from rondel.verse.meter import Meter
from rondel.verse.tables import table
from rondel.verse.words import split_words
from rondel.verse.writer.diction import LIGHT

# A base model continues a document, so it is given the opening of an anthology in the meter that it is to keep.
EXAMPLES = {
    "iambic": (
        "The Orchard after Rain",
        "The rain has left the orchard dark and sweet,\n"
        "And every branch is heavy with its load.\n"
        "The windfall apples soften at my feet;\n"
        "A wagon creaks along the valley road.",
    ),
    "short iambic": (
        "The Orchard after Rain",
        "The rain has left the orchard sweet,\n"
        "And bent the branches low.\n"
        "The apples soften at my feet\n"
        "That fell a week ago.",
    ),
    "trochaic": (
        "The Orchard after Rain",
        "Rain has left the orchard sweet,\n"
        "Every branch is bending low.\n"
        "Apples soften at my feet,\n"
        "Fallen half a week ago.",
    ),
    "anapestic": (
        "The Baker",
        "A baker who lived by the quay\n"
        "Put a spoonful of yeast in his tea.\n"
        "He arose from his chair\n"
        "And he hung in the air\n"
        "Till they pulled him to earth about three.",
    ),
    "dactylic": (
        "The Orchard after Rain",
        "Rain has been falling all night on the orchard,\n"
        "Bending the branches and soaking the ground.\n"
        "Under the ladder the apples are lying,\n"
        "Softening slowly with never a sound.",
    ),
    "": (
        "The Orchard after Rain",
        "After the long rain\nOne apple drops through the leaves\nAnd wakes the old dog.",
    ),
}
KIN = 60  # words related to the topic that are encouraged
KIN_BONUS = 2.0  # nats, for the closest of them
TOPIC_BONUS = 3.0  # for the topic's own words


def example(meter: Meter) -> tuple[str, str]:
    return EXAMPLES["short iambic" if meter.foot == "iambic" and meter.length < 5 else meter.foot]


def build_prompt(topic: str, meter: Meter, include: Sequence[str]) -> str:
    title, verse = example(meter)
    words = topic.split()
    heading = " ".join(
        w if at and w.lower() in LIGHT else w[:1].upper() + w[1:] for at, w in enumerate(words)
    )
    about = f"A poem about {' '.join(words)}" if words else "A poem"
    about += f", with the words {', '.join(include)}" if include else ""
    return (
        "The Best Loved Poems in the English Language\n\n"
        f"{title}\nA poem about {title.lower()}.\n\n{verse}\n\n"
        f"{heading or 'Lines'}\n{about}.\n\n"
    )


def topic_bonuses(model: LanguageModel, topic: str) -> dict[str, float]:
    """The topic's words, and those that the model expects far more in a description of it than of anything."""
    own = {word.key: TOPIC_BONUS for word in split_words(topic) if word.key not in LIGHT}
    if not own:
        return {}

    def expected(subject: str) -> np.ndarray:
        prompt = f"Words and images for a poem about a kitchen: bread, steam, kettle, warm, spoon\nWords and images for a poem about {subject}:"
        logits = model.network.start(model.encode(prompt))[1]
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
