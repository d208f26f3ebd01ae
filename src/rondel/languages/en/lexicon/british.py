"""Southern British English, as changes to the American of the dictionary.

A word keeps its r, on which elision turns, and loses it only in a rime. OH is the vowel of "lot", which Americans lack.
"""

import re
from collections.abc import Callable, Container

from rondel.languages import Phones
from rondel.languages.en.lexicon.derive import past, plural
from rondel.languages.en.lexicon.sound import vowel_places

_OWN = """address AH0 D R EH1 S; adult AE1 D AH0 L T; advertisement AH0 D V ER1 T IH0 S M AH0 N T;
again AH0 G EH1 N|AH0 G EY1 N; aluminium AE2 L Y AH0 M IH1 N IY0 AH0 M; ate EY1 T|EH1 T; ballet B AE1 L EY0;
baton B AE1 T AH0 N; been B IY1 N|B IH1 N; beret B EH1 R EY0; bouquet B UW0 K EY1; brochure B R OW1 SH ER0;
buffet B UH1 F EY0|B AH1 F IH0 T; cafe K AE1 F EY0; caffeine K AE1 F IY0 N; chalet SH AE1 L EY0;
chauffeur SH OW1 F ER0; cigarette S IH2 G ER0 EH1 T; clerk K L AA1 R K; cliche K L IY1 SH EY0;
controversy K AH0 N T R OH1 V ER0 S IY0|K OH1 N T R AH0 V ER2 S IY0; debris D EH1 B R IY0; debut D EY1 B Y UW0;
derby D AA1 R B IY0; detail D IY1 T EY0 L; dictate D IH0 K T EY1 T; donate D OW0 N EY1 T; duvet D UW1 V EY0;
either AY1 DH ER0|IY1 DH ER0; enquiry IH0 N K W AY1 R IY0; figure F IH1 G ER0; from F R OH1 M;
frontier F R AH1 N T IY0 R; frustrate F R AH0 S T R EY1 T; garage G AE1 R AA0 ZH|G AE1 R IH0 JH; herb HH ER1 B;
inquiry IH0 N K W AY1 R IY0; laboratory L AH0 B OH1 R AH0 T R IY0; leisure L EH1 ZH ER0; lever L IY1 V ER0;
lieutenant L EH0 F T EH1 N AH0 N T; locate L OW0 K EY1 T; magazine M AE2 G AH0 Z IY1 N; massage M AE1 S AA0 ZH;
migrate M AY0 G R EY1 T; moustache M AH0 S T AA1 SH; narrate N ER0 EY1 T; neither N AY1 DH ER0|N IY1 DH ER0;
of OH1 V; oregano OH2 R IH0 G AA1 N OW0; pasta P AE1 S T AH0; perfume P ER1 F Y UW0 M; premiere P R EH1 M IY0 EH0 R;
princess P R IH0 N S EH1 S|P R IH1 N S EH0 S; privacy P R IH1 V AH0 S IY0; research R IH0 S ER1 CH;
rotate R OW0 T EY1 T; route R UW1 T; salon S AE1 L OH0 N; schedule SH EH1 JH UW0 L; shone SH OH1 N;
tomato T AH0 M AA1 T OW0; translate T R AE0 N Z L EY1 T; vaccine V AE1 K S IY0 N; vase V AA1 Z;
vibrate V AY0 B R EY1 T; vitamin V IH1 T AH0 M IH0 N; was W OH1 Z; weekend W IY2 K EH1 N D; what W OH1 T;
because B IH0 K OH1 Z; yoghurt Y OH1 G ER0 T; z Z EH1 D; zebra Z EH1 B R AH0;
wrath R OH1 TH; masterpiece M AA1 S T ER0 P IY2 S; pastime P AA1 S T AY2 M; idea AY0 D IH1 R"""
_LISTED = {
    word: tuple(tuple(way.split()) for way in ways.split("|"))
    for word, _, ways in (row.strip().partition(" ") for row in _OWN.split(";"))
}
_ENDINGS = "(?:'?s|e?[sd]|e?st|abl[ey]|ly|y|ful|less|ness|(?:ing|e?r|ment|way|room|hopper|port|word|ward|noon)s?)?"
# Words with the vowel of "father", where Americans have that of "cat".
_BATH = re.compile(
    r"(?:\w*(?:half|halve|calf|calve|laugh|laughter|staff|graph|path|bath|pass|class|glass|grass|brass|blast|cast|mast"
    r"|master|task|mask|flask|grasp|clasp|craft|draft|draught|shaft|graft|after|danc|dance|chanc|chance|glanc|glance"
    r"|plant|grant|chant|slant|branch)|last|outlast|past|fast|fasten|vast|aghast|ghast|nast|ask|bask|basket|cask|casket"
    r"|gasp|rasp|aft|daft|raft|chaff|france|lance|prance|pranc|trance|entranc|advance|advanc|enhance|stance|answer|aunt"
    r"|auntie|can't|shan't|demand|command|reprimand|slander|ranch|blanch|avalanche|example|sample|rather|castle|plaster"
    rf"|disaster|pastor|pasture|rascal|banana|giraffe|pyjama|advantage|morale|sultana){_ENDINGS}"
)
_LOT = re.compile(r"cough|trough|yacht|sausage|wallet|wallow|atch|watt|swat|squat")  # though spelled as "law" is
_SHORT_OR = re.compile(r"orr|or(?:ange|est|eign|al|igin|ator|acle)|^(?:warr|quarr)")
_HURRY = re.compile(
    r"^(?!(?:f|bl|p|sl|sp)urr(?:y|ie)).*urr(?!ing|ed|er|s)|^worr|orough|courag|ourish"
)  # not as "furry"
_AMERICAN = [
    (re.compile(old), new)
    for old, new in [
        (r"([aeiouy][^aeiouy]+i?)or(?=('?s|ed|ing|ful|ites?|abl[ey]|less|hoods?|ly|ers?|y)?$)", r"\1our"),
        (r"^(cent|theat|fib|somb|meag|spect|lust|lit|sab|scept|calib|sepulch|kilomet|centimet)er(?=s?$)", r"\1re"),
        (r"(?<=...[iy])z(?=e[sd]?$|ing$|ation)", "s"),
        (r"([aeiouy][^aeiouy]{1,2}[ea])l(?=ed$|ing$|ers?$|ous$)", r"\1ll"),
        (r"^gray", "grey"), (r"^plow", "plough"), (r"^(s?)mold", r"\1mould"), (r"^(def|off|pret)ense", r"\1ence"),
        (r"^coz(?=[yi])", "cos"), (r"^mom(?=s?$|my$|'s$)", "mum"), (r"^pajama", "pyjama"), (r"^mustache", "moustache"),
        (r"^jewelry$", "jewellery"), (r"^skept", "scept"), (r"^airplane", "aeroplane"), (r"^aluminum", "aluminium"),
        (r"^ax$", "axe"), (r"^donut", "doughnut"), (r"^woolen", "woollen"), (r"^(sk|w)illful", r"\1ilful"),
    ]
]  # fmt: skip
_WITHOUT_R = [
    (re.compile(old), new)
    for old, new in [
        (r"ER0(?= [A-Z]+\d)", "AH0 R"), (r"(?<=A[YW][12] )ER0", "R"), (r"ER0", "AH0"), (r"OW(?=\d R)", "AO"),
        (r"(?<=A[AO]\d) R(?! [A-Z]+\d)", ""),
    ]
]  # fmt: skip


def own_ways(word: str) -> tuple[Phones, ...]:
    """Of a word that the rules would get wrong, or of an inflection of one."""
    endings: list[tuple[str, Callable[[Phones], Phones]]] = [
        ("", tuple), ("'s|s|es|ies", plural), ("d|ed", past), ("ing", lambda stem: (*stem, "IH0", "NG")),
    ]  # fmt: skip
    for spellings, inflect in endings:
        for ending in filter(word.endswith, spellings.split("|")):
            base = word.removesuffix(ending) + {"ies": "y"}.get(ending, "")
            stem = next((one for one in (base, base + "e" * (ending == "ing")) if one in _LISTED), "")
            if stem and (len(stem) > 3 or not ending):
                return tuple(map(inflect, _LISTED[stem]))
    return ()


def in_british(word: str, american: tuple[Phones, ...]) -> tuple[Phones, ...]:
    ways = [_reduced(word, _with_own_vowels(word, phones)) for phones in american]
    # "Poor" and "sure" may be said as "paw" and "shore".
    ways += [tuple(re.sub(r"U[HW]1 R(?! [A-Z]+\d)", "AO1 R", " ".join(phones)).split()) for phones in ways]
    return tuple(dict.fromkeys(ways))


def _with_own_vowels(word: str, phones: Phones) -> Phones:
    said, spelled = list(phones), list(re.finditer(r"(?<!q)[aeiouy]+|(?<=qu)[aeiouy]+", word.removeprefix("y")))
    places = vowel_places(phones)
    for number, place in enumerate(places):
        vowel, stress, after = phones[place][:2], phones[place][2], phones[place + 1 : place + 3]
        last = len(spelled) - 1 - (len(spelled) > len(places) and bool(re.search("e[sd]?$", word)))
        found = spelled[number if place != places[-1] else last] if spelled[number:] else None
        letters, around = (found[0], found.string[max(found.start() - 2, 0) : found.end() + 2]) if found else ("", "")
        if vowel == "AE" and _BATH.fullmatch(word):
            bath = re.match(r"F|V|TH|DH|S|N (S|T|D|CH|SH|AH0)|M (P|AH0)|L$", " ".join(after))
            said[place] = "AA" + stress if bath and stress != "0" else phones[place]
        elif vowel == "ER" and stress != "0" and place + 1 in places and _HURRY.search(word):
            said[place] = f"AH{stress} R"
        elif vowel in ("AA", "AO") and after[:1] == ("R",):
            short = after[1:] and after[1][-1].isdigit() and _SHORT_OR.search(word)
            said[place] = "OH" + stress if short else phones[place]
        elif vowel in ("AA", "AO") and re.search("a[uw]|al[klt]|ou|oa|wat", around) and not _LOT.search(word):
            said[place] = "AO" + stress
        elif vowel in ("AA", "AO") and ("o" in letters or re.search("(w|wh|qu)a(?!lm)", around) or _LOT.search(word)):
            said[place] = "OH" + stress
    return tuple(" ".join(said).split())


def _reduced(word: str, phones: Phones) -> Phones:
    """The endings of "secretary", "territory" and "ceremony" are weak, and that of "fragile" is not."""
    text = " ".join(phones)
    if len(vowel_places(phones)) > 2:
        text = re.sub(r"(?<=[A-Z]) (?:EH|AO)2 R IY0( Z)?$", r" R IY0\1", text) if "1" in text[:-10] else text
        text = re.sub(r"M OW2 N IY0", "M AH0 N IY0", text)
    if re.search("[^aeiou]iles?$", word):
        text = re.sub(r"AH0 L( Z)?$", r"AY2 L\1", text)
    return tuple(text.split())


def without_r(sounds: str) -> str:
    """The phones of a rime, with no r but before a vowel. After some vowels an R stays, for the glide it leaves."""
    for old, new in _WITHOUT_R:
        sounds = old.sub(new, sounds)
    return sounds


def is_american(word: str, known: Container[str]) -> bool:
    """Whether it has another spelling in Britain, among the `known` ones."""
    return any((other := old.sub(new, word)) != word and other in known for old, new in _AMERICAN)
