"""Choose things to liken the topic to, and let the model say why."""

from collections.abc import Sequence

import numpy as np

from rondel.decoding import Blend, search
from rondel.errors import RondelError
from rondel.form import Form, Group, Slot
from rondel.languages import Language, en
from rondel.languages.en.diction import EVERYDAY_WORDS, SMALL_WORDS, stem, with_inflections
from rondel.languages.en.lexicon import standard_lexicon
from rondel.languages.en.words import split_words
from rondel.metaphors.sentence import SentenceConstraint
from rondel.metaphors.subject import may_be_people, subject_of, verb_for
from rondel.metaphors.vehicles import KIND, UNKIND
from rondel.models.profile import Profile
from rondel.parallel import Progress
from rondel.verse.poem import Poem
from rondel.verse.taste import Taste
from rondel.verse.writer.diction import UsedWords, word_weights
from rondel.verse.writer.spelling import INSIDE, Speller, tries
from rondel.verse.writer.vocabulary import standard_vocabulary

EXAMPLES = """Metaphors and Epigrams

Gossip is a burr that rides home on whoever brushes past.
A grudge is a hot coal: it blisters the hand that carries it.
The kitchen radio is like an uncle who talks through every meal.
Habit is a groove, worn deeper by each attempt to climb out.
Autumn is a spendthrift, flinging gold at strangers in the street.
My father's hands are an almanac where every hard winter is written down.
Shame is a damp sweater we cannot take off in company.
A promise is like a cheque, worth nothing until the morning it falls due.
The subway is a serpent that swallows clerks and spits them out downtown.
"""
FORM = Form("verse", (Group((Slot(),)),), name="metaphor", about="One sentence that likens a topic to something else.")
ENGLISH: Language = en
OFFERED = 24  # things for the model to choose among, each time
CONTRAST = 0.8  # against what would be said of anything, so that the reason given is about the topic
SHARPNESS = 1.5
TASTE = Taste(rarity_bonus=0.45)
PARTICLES = 8
CUTOFF = 1e-3
BORROWED = 4.0  # nats against a word of substance from the examples, or from an earlier metaphor
ATTEMPTS = 4


def write_metaphors(profile: Profile, topic: str, seeds: Sequence[int], progress: Progress | None = None) -> list[Poem]:
    """A metaphor for each seed, the best first. No two name the same thing."""
    subject = subject_of(topic)
    lexicon = standard_lexicon()
    model, vocabulary = profile.load(), standard_vocabulary(lexicon.code, lexicon.accent)
    speller, verb = Speller(model), verb_for(subject, model if profile.prompts else None)
    trie = tries(model, speller, vocabulary, lexicon, TASTE)[INSIDE]
    examples = EXAMPLES * profile.prompts
    leads = [speller.tokens(text, True) for text in (subject, {"is": "It", "are": "They", "am": "I"}[verb])]
    network = Blend(model.network, model.encode(examples), leads, [1 + CONTRAST, -CONTRAST])
    own = [word.key for word in split_words(subject)]
    said = UsedWords(ENGLISH.diction, TASTE, stems=frozenset(stem(key) for key in own if key not in SMALL_WORDS))
    fitting = KIND if may_be_people(subject, verb) else KIND + UNKIND
    things = [thing for thing in fitting if said.stems.isdisjoint(map(stem, thing.split()))]
    start, written = list(speller.tokens(f" {verb}")), list[Poem]()
    for seed in seeds:
        used = (
            {word.key for text in (examples, *map(str, written)) for word in split_words(text)}
            - SMALL_WORDS
            - EVERYDAY_WORDS
        )
        borrowed = dict.fromkeys(with_inflections(used), -BORROWED)
        weights = word_weights(vocabulary, borrowed, (), ENGLISH.diction, TASTE, TASTE.rarity_bonus)
        rng = np.random.default_rng(seed)
        for _ in range(ATTEMPTS):
            offered = rng.choice(things, OFFERED, replace=False).tolist()
            constraint = SentenceConstraint(offered, said, vocabulary, trie, speller, weights)
            found = search(network, start, constraint, rng, particles=PARTICLES, sharpness=SHARPNESS, cutoff=CUTOFF)
            if found:
                break
        else:
            raise RondelError("the search found no metaphor; try another seed")
        best = max(found, key=lambda particle: particle.score / (len(particle.state.keys) + 3))
        things.remove(best.state.thing)
        score = round(best.score / (len(best.state.keys) + 3), 3)
        written.append(Poem([[f"{subject} {verb}{best.state.text}"]], topic, (), FORM, seed, score, language="en"))
        if progress:
            progress(len(written) / len(seeds))
    return sorted(written, key=lambda one: -(one.score or 0))
