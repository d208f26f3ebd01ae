"""Build the pronouncing dictionary and the list of words that the writer may use.

python -m tools.dictionary --data DIR --cmudict cmudict.dict --scowl /usr/share/dict/scowl
"""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path

from rondel.languages.en.tables import save_table, table
from rondel.research.poem_corpus import records, training_poems

# Words of verse that the dictionary lacks, or gives only as a surname or as spelled-out letters.
CORRECTIONS = {
    "o'er": "AO1 R", "e'er": "EH1 R", "ne'er": "N EH1 R", "e'en": "IY1 N", "ere": "EH1 R",
    "ta'en": "T EY1 N", "'tis": "T IH1 Z", "'twas": "T W AH1 Z", "'twere": "T W ER1",
    "'twill": "T W IH1 L", "'twould": "T W UH1 D", "'twixt": "T W IH1 K S T", "'neath": "N IY1 TH",
    "'gainst": "G EH1 N S T", "'mongst": "M AH1 NG S T", "'mong": "M AH1 NG", "o'": "AH0", "i'": "IH0",
    "a'": "AO1", "wi'": "W IH1", "an'": "AH0 N", "tho'": "DH OW1", "thro'": "TH R UW1", "thro": "TH R UW1",
    "doth": "D AH1 TH", "dost": "D AH1 S T", "saith": "S EH1 TH", "wert": "W ER1 T", "shew": "SH OW1",
    "ye": "Y IY1", "thy": "DH AY1", "aye": "AY1|EY1", "ay": "AY1|EY1", "prithee": "P R IH1 DH IY0",
    "faery": "F EH1 R IY0", "faerie": "F EH1 R IY0", "am": "AE1 M", "us": "AH1 S", "a": "AH0|EY1",
    "does": "D AH1 Z|D OW1 Z", "wind": "W IH1 N D|W AY1 N D", "winds": "W IH1 N D Z|W AY1 N D Z",
    "live": "L IH1 V|L AY1 V", "tears": "T IH1 R Z|T EH1 R Z", "bade": "B AE1 D|B EY1 D",
    "beloved": "B IH0 L AH1 V D|B IH0 L AH1 V IH0 D", "blessed": "B L EH1 S T|B L EH1 S IH0 D",
    "amen": "AA2 M EH1 N|EY2 M EH1 N", "mere": "M IH1 R", "sate": "S EY1 T|S AE1 T", "lo": "L OW1",
    "unto": "AH1 N T UW0", "our": "AW1 R|AW1 ER0", "ours": "AW1 R Z|AW1 ER0 Z", "clothes": "K L OW1 DH Z",
    "wherefore": "W EH1 R F AO2 R", "forever": "F ER0 EH1 V ER0", "hymn": "HH IH1 M", "id": "IH1 D",
    "beauteous": "B Y UW1 T IY0 AH0 S", "piteous": "P IH1 T IY0 AH0 S", "duteous": "D UW1 T IY0 AH0 S",
    "poesy": "P OW1 AH0 Z IY0", "methinks": "M IH0 TH IH1 NG K S", "methought": "M IH0 TH AO1 T",
    "whereat": "W EH2 R AE1 T", "thereat": "DH EH2 R AE1 T", "whereon": "W EH2 R AA1 N", "whoso": "HH UW1 S OW0",
    "wherewith": "W EH2 R W IH1 DH", "withal": "W IH0 DH AO1 L", "verdure": "V ER1 JH ER0", "ween": "W IY1 N",
    "wreathe": "R IY1 DH", "wroth": "R AO1 TH", "loth": "L OW1 TH", "leant": "L EH1 N T", "ope": "OW1 P",
    "sepulchre": "S EH1 P AH0 L K ER0", "satyr": "S EY1 T ER0", "suppliant": "S AH1 P L IY0 AH0 N T",
    "inmost": "IH1 N M OW2 S T", "burthen": "B ER1 DH AH0 N", "languor": "L AE1 NG G ER0", "seraph": "S EH1 R AH0 F",
    "cherubim": "CH EH1 R AH0 B IH2 M", "arcady": "AA1 R K AH0 D IY0", "persephone": "P ER0 S EH1 F AH0 N IY0",
    "endymion": "EH0 N D IH1 M IY0 AH0 N", "lethe": "L IY1 TH IY0", "eventide": "IY1 V AH0 N T AY2 D",
    "i'm": "AY1 M", "every": "EH1 V R IY0", "frae": "F R EY1", "gae": "G EY1", "hae": "HH EY1", "gane": "G EY1 N",
    "hame": "HH EY1 M", "wha": "W AO1", "mony": "M AA1 N IY0", "maun": "M AO1 N", "gude": "G UH1 D", "wi": "W IH1",
    "forbear": "F AO0 R B EH1 R|F AO1 R B EH2 R", "desert": "D EH1 Z ER0 T|D IH0 Z ER1 T",
    "ai": "EY2 AY1", "mr": "M IH1 S T ER0", "st": "S EY1 N T|S T R IY1 T", "dr": "D AA1 K T ER0",
}  # fmt: skip

# The spelling lists take any two letters that have ever been a word.
SHORT_WORDS = (
    "a I O ah am an as at ax ay be by do go ha he hi if in is it lo ma me my no of oh on or ox pa so to up us we ye"
)
POETIC_WORDS = "o'er e'er ne'er 'tis 'twas 'twill thee thou thy thine hath doth hast dost shalt ere morn"
# In the lists, but in a poem they read as pieces of words, abbreviations or scraps of other languages.
FRAGMENTS = """ami bis cay chi deb dey dis dob doc doh dos dow eau ell els emo ems ids ifs ins ism lac lam ley lib
mac mam mas meg mes mic mil mir moi nth och oui ova ort ops pas phi pic pis pix pol pom qua quo ref rep rev rho sim
sol til tor tun uni adz hep hoc ohs sis ted tom daw dab gib lux bey bub gyp hmm shh est ing ers des les del der com
inter non pre pro con ante anti semi para mono poly vis viz etc ins ens ted lea's tho thro ere's sec sic ave"""
# A word's count is raised to this for its size of spelling list, as the corpus knows no modern words.
FLOORS = {10: 300, 20: 60, 35: 10, 40: 4, 50: 2, 55: 1, 60: 1, 70: 0}


def read_cmudict(path: Path) -> dict[str, str]:
    entries = defaultdict(list)
    for row in path.read_text(encoding="utf-8").splitlines():
        word, phones = row.split(" #")[0].split(" ", 1)
        word = re.sub(r"\(\d\)$", "", word)
        if re.fullmatch(r"[a-z']+", word):
            # The dictionary is inconsistent about the weak end of "shadow" and "pretty".
            entries[word].append(re.sub(r"(1[A-Z ]* (?:OW|IY))2( Z)?$", r"\g<1>0\2", phones))
    return {word: "|".join(dict.fromkeys(phones)) for word, phones in entries.items()} | CORRECTIONS


def read_scowl(folder: Path) -> dict[str, int]:
    """Each spelling, with the smallest list that has it."""
    sizes: dict[str, int] = {}
    for size in FLOORS:
        for dialect in ("english", "american", "british", "variant_1"):
            for kind in ("words", "contractions", "upper", "proper-names"):
                path = folder / f"{dialect}-{kind}.{size}"
                for word in path.read_text(encoding="utf-8").split() if path.exists() else ():
                    if re.fullmatch(r"[A-Za-z][a-z']{2,}", word):
                        sizes.setdefault(word, size)
    return sizes | dict.fromkeys(f"{SHORT_WORDS} {POETIC_WORDS}".split(), 20)


def count_words(data: Path) -> Counter[str]:
    """How often each spelling stands inside a line, where a capital means a name."""
    counts: Counter[str] = Counter()
    for stanzas in (*training_poems(data), *(record["stanzas"] for record in records(data, "prose"))):
        for stanza in stanzas:
            for line in stanza:
                counts.update(re.findall(r"(?<=[a-z,;] )[A-Za-z]+(?:'[a-z]+)?", line))
    return counts


def choose_words(sizes: dict[str, int], counts: Counter[str]) -> dict[str, int]:
    known = table("pronunciations")
    words = {}
    for word, size in sizes.items():
        stem = word.removesuffix("'s")
        listed = stem.lower() in known
        if word.islower():
            fit = (size <= 60 or counts[word] >= 3) if listed else (size <= 35 or counts[word] >= 8)
        else:  # a name, unless it is a common word that is mostly written small
            small = word.lower()
            fit = listed and size <= 50 and (small not in sizes or counts[word] >= max(counts[small], 5))
        if stem != word:
            fit = fit and (counts[word] >= 2 or (size <= 20 and not stem.endswith(("s", "ing"))))
        if len(word) <= 3 and not word.islower():
            fit = fit and counts[word] >= 20
        if fit and word not in FRAGMENTS.split():
            floor = FLOORS[size] if stem == word else 1
            words[word] = max(counts[word], floor, 1)
    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--data", "--cmudict", "--scowl"):
        parser.add_argument(option, type=Path, required=True)
    args = parser.parse_args()
    save_table("pronunciations", read_cmudict(args.cmudict))
    save_table("words", choose_words(read_scowl(args.scowl), count_words(args.data)))


if __name__ == "__main__":
    main()
