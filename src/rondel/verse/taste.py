"""What the writer prefers among the poems that keep a form: every feature, and its weight.

A weight is in nats, and is paid or earned each time that its feature occurs, so a poem's score is linear in them.
No weight bars anything. The form, and the few rules that always hold, are the constraint's.
"""

from dataclasses import dataclass
from functools import cache
from math import log

from rondel.languages import language_of


@dataclass(frozen=True, eq=False)
class Taste:
    """Each is a cost, unless its name ends in `_bonus`."""

    # A word, wherever it stands.
    rarity_bonus: float = 0.3  # for each nat by which it is rarer than the commonest: a search favours bland words
    obscure_word: float = 3.0
    unasked_name: float = 3.0
    word_from_example: float = 3.0
    related_word_bonus: float = 2.0  # for the word closest to the topic; the last of the related words gets half
    topic_word_bonus: float = 0.5
    missing_topic_word_bonus: float = 3.5  # until it has been used, and again from the poem's middle
    missing_included_word_bonus: float = 7.0

    # Saying a fact, or what a line said before it was mended. A word earns its share of the bonus by what it carries.
    fact_word_bonus: float = 4.5
    name_bonus: float = 7.0  # for a name in the topic of a brief, until it has been used
    title_word_bonus: float = 1.5  # for its other words
    kept_word_bonus: float = 2.5
    kept_small_word_bonus: float = 0.8
    kept_line_bonus: float = 2.0  # for all of its words, against the judge's doubt, in choosing which line to mend
    lost_fact: float = 8.0
    denied_fact: float = 6.0  # a "not" or a "never" that the fact does not have
    doubted_line: float = 5.0  # for each nat by which the judge lowers the chance that a line is sound
    invented_word: float = 10.0  # a death, an illness, a relative or a number that the brief does not have
    briefed_rarity_bonus: float = 0.05  # a brief brings its own particulars

    # How a word is said.
    elision: float = 2.5
    variant_pronunciation: float = 0.5
    padded_word: float = 3.0  # a syllable that speakers drop, as in "ev-er-y"

    # Repetition.
    repeated_word: float = 4.5
    repeated_small_word: float = 1.2  # within one line
    repeated_pair: float = 2.5
    missed_alliteration: float = 2.0  # a word with another first sound, while the line still needs some
    repeated_opening: float = 2.0  # for each of the last four lines that opened with the same word

    # A syllable against the beat, in a meter of two-syllable feet and then of three.
    article_on_beat: float = 5.0
    function_word_on_beat: float = 1.3
    content_word_off_beat: float = 1.6
    function_stress_off_beat: float = 6.0
    lesser_stress_off_beat: float = 4.0
    triple_article_on_beat: float = 9.0
    triple_function_word_on_beat: float = 4.5
    triple_content_word_off_beat: float = 2.2
    triple_function_stress_off_beat: float = 2.5
    triple_lesser_stress_off_beat: float = 2.0
    triple_weak_syllable_on_beat: float = 4.5
    misplaced_stress: float = 4.0  # more, for a stress off the beat beside a weak syllable on it
    inverted_foot: float = 1.0
    strain: float = 1.0  # for each nat beyond the usual that it takes a reader to find the whole line's beat

    # How the poet's own words lie around a gap.
    poets_changed_word: float = 2.0  # for each nat that an elision or an added syllable costs a reader
    poets_word_off_beat: float = 0.5  # the share of the costs above that their words pay

    # A line's last word.
    function_word_last: float = -log(0.15)
    rare_word_last: float = 0.0  # where the words are not a poetry corpus's, and a rare one is apt to be junk
    last_word_after_mark: float = 5.0  # it is tacked on for the rhyme
    adjective_after_noun: float = 3.5  # "the darkness clear"
    rhyme_on_homograph: float = -log(1e-5)
    rhyme_on_same_syllable: float = -log(0.002)  # "light" and "delight"
    imperfect_rhyme: float = -log(0.1)
    scarce_rhyme: float = 2.0  # for each nat by which a rhyme has fewer partners than it should
    hard_rhyme: float = 1.5  # in a brief, for each nat by which plain verse has less use for a rhyme's partners
    rare_recurring_word: float = -log(0.01)  # an uncommon word that must end many lines, as in a sestina

    # Marks inside a line. Lists and fragments are the easiest way to fill a meter.
    inner_comma: float = 0.5
    inner_semicolon: float = 1.5
    inner_colon: float = 2.0
    inner_full_stop: float = 2.0
    inner_exclamation: float = 2.5
    inner_question: float = 2.0
    further_mark: float = 2.0  # for each mark that the line already has

    # Marks at the end of a line.
    end_exclamation: float = 1.0
    end_question: float = 0.5
    end_semicolon: float = 0.3
    end_colon: float = 1.0
    end_dash: float = 1.0
    refrain_runs_on: float = 3.0  # it will stand among other lines, so it should be whole in itself
    stanza_runs_on: float = 4.0
    long_sentence: float = 1.5  # for each line past the third


@cache
def taste_in(code: str) -> Taste:
    return Taste(**language_of(code).diction.TASTE)


# A style that is asked for nothing should be like its corpus, so its model alone judges its names, marks and sentences.
TYPICAL = Taste(
    rarity_bonus=0.45, obscure_word=0, unasked_name=0, elision=0, last_word_after_mark=0, adjective_after_noun=0,
    inner_comma=0, inner_semicolon=0, inner_colon=0, inner_full_stop=0, inner_exclamation=0, inner_question=0,
    further_mark=0, end_exclamation=0, end_question=0, end_semicolon=0, end_colon=0, end_dash=0, stanza_runs_on=0,
    long_sentence=0,
)  # fmt: skip
