"""Divide a word into the syllables that it is sung in, as dictionaries and hymnals do."""

import re
from functools import cache
from itertools import accumulate, pairwise

from rondel.languages import Phones
from rondel.languages.en.lexicon.sound import is_vowel
from rondel.languages.en.tables import table
from rondel.languages.sounds import word_set

VOWELS = "aeiouyè"
# The letters that may stand for each phone.
LETTERS = {
    "AA": "oae", "AE": "a", "AH": "aeiouyè", "AO": "oa", "AW": "oa", "AY": "iyea", "EH": "eau", "ER": "eiuoayr",
    "EY": "aeè", "IH": "ieyauoè", "IY": "eiyè", "OW": "oea", "OY": "o", "UH": "uo", "UW": "uoew",
    "CH": "ct", "DH": "t", "F": "fpg", "HH": "hj", "JH": "jgd", "K": "kcqx", "NG": "n", "S": "scz", "SH": "stc",
    "T": "td", "TH": "t", "V": "vf", "W": "wu", "Y": "yi", "Z": "zsx", "ZH": "sgz",
}  # fmt: skip
SHORT = ("AE", "EH", "IH", "AH", "UH", "ER")  # under stress, these keep the next consonant: lem-on, but le-gal
ONSETS = word_set("bl br cl cr dr fl fr gl gr pl pr sc sk sp st str scr spl spr tr thr shr phr chr sw tw wr squ")
DIGRAPHS = word_set("ch sh th ph wh gh qu gu")
SUFFIX = re.compile(r"(ing|ings|ed|èd|er|ers|est|eth|en|es|ish|y|or|ous|able|ance)$")
ENDING = re.compile(r"(ly|ness|less|ful|ment|ments|some|ward|wards|hood|ship|dom)$")
PREFIX = re.compile(r"un|up|dis|mis|for|be|re|de|a")
INFLECTIONS = word_set("ing ings ed èd es eth")
SLURRED = re.compile(r"(?!ven)[^aeiouy](?:u?e|o)(?=[rnl][aeiouy]+$)")  # ev-ery, pris-oner
OWN_WAY = {
    word.replace("-", ""): word.split("-")
    for word in word_set("an-oth-er busi-ness christ-mas eve-ning eve-nings lis-ten no-where wednes-day wher-ev-er")
}
SOFT = re.compile(r"([tcsg]|(?<=[sx])t)(io[nu]|ia[nl]|ien|eou|ean|ur[eai])")  # na-tion, plea-sure


def divide(word: str, phones: Phones) -> list[int]:
    """Where each syllable but the first begins, in a word of lower-case letters. One that is too short has fewer."""
    if not set(word) & set(VOWELS):
        return []
    if len(parts := OWN_WAY.get(word, ())) == sum(map(is_vowel, phones)):
        return list(accumulate(map(len, parts[:-1])))
    nuclei = _nuclei(word, phones)
    vowels = [phone for phone in phones if is_vowel(phone)]
    joints = [at for at in _joints(word) if word[at - 1 : at + 1] != "th" or not {"TH", "DH"} & set(phones)]
    joints += [found.end() - 1 for found in re.finditer("ph", word) if "F" not in phones]  # shep-herd
    cuts = []
    for (left, right), (vowel, following) in zip(pairwise(nuclei), pairwise(vowels)):
        reach = right + (word[right] == "e" or not word[left : right + 1].strip(VOWELS))  # there-in, pray-ing
        slurred = SLURRED.search(word[left + 1 : right + 1])
        if slurred and left + 1 + slurred.end() not in joints and not word.endswith("ely"):
            right = reach = left + slurred.end()
        sure = (at for at in joints if left < at <= reach and (at > 2 or vowel[-1] != "1" or word[0] == "u"))
        cuts.append(next(sure, None) or _by_sound(word, left, right, vowel, following))
    return sorted({cut for cut in cuts if 0 < cut < len(word)})


def _nuclei(word: str, phones: Phones) -> list[int]:
    """The letter of each vowel, from the cheapest alignment of letters and phones; the earliest, on a tie."""
    phones = tuple(one for phone in phones for one in ((phone, "R") if phone[:2] == "ER" else (phone,)))

    @cache
    def best(letter: int, phone: int) -> tuple[int, tuple[int, ...]]:
        if phone == len(phones):
            return 10 * (len(word) - letter), ()
        sound, options = phones[phone], []
        vowel = is_vowel(sound)
        cost, found = best(letter, phone + 1)  # a sound with no letter, as in "rhythm"
        syllabic = vowel and phones[phone + 1 : phone + 2] == (word[letter : letter + 1].upper(),)
        options.append((cost + (8 if syllabic else 25 if vowel else 10), (min(letter, len(word) - 1),) * vowel + found))
        if letter < len(word):
            cost, found = best(letter + 1, phone)
            options.append((cost + 10, found))
            name = sound.rstrip("012")
            usual = word[letter] in LETTERS.get(name, name.lower())
            if usual or (vowel and word[letter] in VOWELS):
                cost, found = best(letter + 1, phone + 1)
                options.append((cost + 6 * (not usual), (letter,) * vowel + found))
        return min(options)

    return list(best(0, 0)[1])


def _count(word: str) -> int:
    """In the corpus; for a word such as "unending", that of its root if that is more."""
    root = word[prefix.end() :] if (prefix := PREFIX.match(word)) and len(word) - prefix.end() > 2 else word
    return max(int(table("words").get(one, 0)) for one in (word, root))


def _joints(word: str) -> list[int]:
    """Where the word's parts meet, the surest first: sun|light, lone|ly, sing|ing."""
    if (ending := ENDING.search(word)) and ending.start() > 2:
        stem = word[: ending.start()]
        if any(map(_count, (stem, stem[:-1] + "y", stem + "l"))) or ending[0] not in ("ly", "ward", "wards"):
            return [len(stem), *_joints(re.sub("i$", "y", stem))]
    if word.startswith(("there", "where")) and _count(word[5:]) > 100:
        return [5]
    if (suffix := SUFFIX.search(word)) and suffix.start() > 1:
        stem = word[: suffix.start()]
        if stem.endswith(("ll", "ss", "ff", "zz")) and _count(stem) > max(_count(stem[:-1]), 7):
            return [len(stem), *_joints(stem)]
        if stem[-1] == stem[-2] and stem[-1] not in VOWELS:
            return [len(stem) - 1, *_joints(stem[:-1])]
        if re.search(r"[^aeioulrw]l$", stem):  # spar-kling
            return []
        root = max((stem, stem + "e" * (suffix[0][0] in "eèi")), key=_count)
        kin = [stem + "ing", root + "ly", root + "ness", *[root] * (suffix[0] in ("y", "ous"))]
        # "Master" is no kind of mast, nor "shoulder" one that shoulds.
        inflects = suffix[0] in INFLECTIONS or (_count(root) > _count(word) / 2 and any(_count(one) > 2 for one in kin))
        if (_count(root) > 2 and len(root) > 2 and inflects) or stem in ("be", "go", "do"):
            return [len(stem), *_joints(root)]
    if (prefix := PREFIX.match(word)) and len(word) - prefix.end() > 2:
        if _count(word[prefix.end() :]) > (30 if prefix.end() < 3 and prefix[0] != "un" else 2):
            return [prefix.end(), *(prefix.end() + joint for joint in _joints(word[prefix.end() :]))]
    for at in range(len(word) - 3, 2, -1):
        parts = word[:at], word[at:]
        if min(int(table("words").get(part, 0)) for part in parts) > 100 and word[at - 2] != word[at - 1] != word[at]:
            return [at, *_joints(parts[0]), *(at + joint for joint in _joints(parts[1]))]
    return []


def _by_sound(word: str, left: int, right: int, vowel: str, following: str) -> int:
    """The cut between the vowels at two letters."""
    between = word[left + 1 : right]
    start = left + 1 + len(re.match(r"([aeiou]*(w|y|gh(?!o))?)", between)[0])  # type: ignore[index]
    if word[start - 1] in "wy" and start == right and start - 1 > left and following[-1] == "1" and vowel[:2] != "AW":
        return start - 1  # a-way
    if start >= right:
        return max(right + bool(re.match("[yu][aeio]", word[right:])), left + 1)
    end = start + len(re.sub(r"(?<![qg])[aeiouy]+$|(?<=[qg]u)[aeiouy]+$|(?<=g)[eiy]$", "", word[start:right]))
    cluster = word[start:end]
    if word[right:] in ("nt", "ll"):  # does-n't, it-'ll
        return right
    if word[right] == "l" or (cluster.endswith("l") and re.match(r"(e[sd]?|ing|y)$", word[right:])):  # ta-ble
        bare = cluster.removesuffix("l")
        if bare and not bare.endswith(tuple("lmnrw")):
            return start + len(bare) - (not bare.endswith("ck"))
    if silent := re.match(r"[^aeiou]+e(?=[^aeiou])", cluster):  # a silent e
        return start + silent.end()
    plain = start == left + 1 or (word[left:start], vowel[:2]) in (("ea", "EH"), ("ou", "AH"))
    short = vowel[-1] != "0" and plain and (vowel[:2] in SHORT or (vowel[:2], word[left]) == ("AA", "o"))
    short |= cluster[:1] == "r" and (vowel[:2] == "ER" or vowel[-1] != "0") and following[-1] != "1"
    if closing := re.match("ck|x|tch", cluster):
        return start + closing.end()
    if len(cluster) == 1 and SOFT.match(word, start) and not (short and cluster == "s" and vowel[:2] == "EH"):
        return start
    onset = next(
        (size for size in (3, 2) if len(cluster) >= size and cluster[-size:] in ONSETS | DIGRAPHS), min(len(cluster), 1)
    )
    if re.match("s[ckpt]", cluster) and (following[-1] == "0" or re.match("(di|mi|e|a)s", word)):  # mas-ter, es-cape
        return start + 1
    if onset == len(cluster) and short and following[-1] != "1":
        return start + (len(cluster) if cluster in DIGRAPHS else 1) if cluster else start
    return end - onset
