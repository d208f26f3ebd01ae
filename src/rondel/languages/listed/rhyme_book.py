"""Find the listed words that rhyme with a line's end, the most useful first."""

from math import log

from rondel.languages import Line, Rhyming
from rondel.languages.listed.diction import Listed, ListedDiction

COMMON = 1000  # uses, beyond which a word is no more useful
MOST_NEAR = 100
KNOWN_IF_NEAR = 40


def find_rhymes(diction: ListedDiction, line: Line, near: bool = False) -> list[Rhyming]:
    """Perfect rhymes, and then, if `near`, those by licence and those that are only alike."""
    own = line.language.ending(line)
    sounds = {*own.rimes, *own.joined}
    alike = set(map(diction.near_sound, sounds)) - {""}

    def usefulness(one: Listed) -> float:
        key = one.word.casefold()
        awkward = key in diction.NEVER_LAST or key.endswith(line.end_word) or line.end_word.endswith(key)
        return log(min(one.uses, COMMON)) + log(one.uses) / 5 - 4 * awkward - 0.5 * len(one.stress)

    others = [one for key, one in diction.by_key.items() if one.rime and key != line.end_word]
    perfect = sorted((one for one in others if one.rime in sounds), key=lambda one: (-usefulness(one), one.word))
    rimes = {one.rime: one for one in others if near and one.rime not in sounds}
    licensed = {rime for rime, one in rimes.items() if line.language.rhyme(Line(one.word, line.lexicon), line)}
    heard = licensed | {rime for rime in rimes if diction.near_sound(rime) in alike}
    close = [one for one in others if one.rime in heard and one.uses >= KNOWN_IF_NEAR]
    close.sort(key=lambda one: (one.rime not in licensed, -usefulness(one), one.word))
    kinds = {"perfect": perfect, "near": close[:MOST_NEAR]}
    return [Rhyming(one.word, one.stress, kind) for kind, found in kinds.items() for one in found]
