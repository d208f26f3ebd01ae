import pytest

import rondel
from rondel.formats.text.page import parse_poem


def each(change):
    def apply(text):
        numbers = iter(range(1, 99))
        return "\n".join(change(row, next(numbers)) if row else row for row in text.splitlines())

    return apply


VARIANTS = {
    "title": lambda text: "The Ledger\n\n" + text,
    "title, no gap": lambda text: "The Ledger\n" + text,
    "title in a sentence's case": lambda text: "Accounts of the tide\n" + text,
    "title and author": lambda text: "THE LEDGER\nby A. Nonymous\n\n" + text,
    "bare author": lambda text: "The Ledger\nA. Nonymous (1850-1900)\n\n" + text,
    "author apart": lambda text: "The Ledger\n\nAnonymous\n\n" + text,
    "numbered title": lambda text: "Sonnet 18\n\n" + text,
    "signature": lambda text: text + "\n— Anonymous\n",
    "markdown": lambda text: "# The Ledger\n\n*by Anonymous*\n\n---\n\n" + each(lambda row, n: f"> {row}  ")(text),
    "underlined title": lambda text: "The ledger of the tide\n======\n\n" + text,
    "all numbered": each(lambda row, n: f"{n}. {row}"),
    "fifths on the right": each(lambda row, n: f"{row}    {n}" if n % 5 == 0 else row),
    "fifths on the left": each(lambda row, n: f"{n if n % 5 == 0 else '':>3}  {row}"),
    "numbered stanzas": lambda text: "".join(
        f"{n}.\n{s}\n\n" for n, s in zip(["I", "II", "III", "IV"], text.split("\n\n"))
    ),
    "indented": each(lambda row, n: "\t\u00a0" * (n % 2) + row),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n \n\n") + "\n\n",
    "long title": lambda text: "Sonnet 3: Has the tide left its ledger on the sand, or has it not?\n\n" + text,
    "dedication": lambda text: "The Ledger\n\n*for my mother*\n\n" + text,
    "front matter": lambda text: "---\ntitle: x\ntags:\n  - sea\n---\n" + text,
    "notices": lambda text: text + "\n© 2020 Nobody\nhttps://example.org/poem\n",
    "footnotes": lambda text: text.replace("sand,", "sand,[1]").replace("weed", "weed²"),
    "windows": lambda text: text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("name", VARIANTS)
def test_the_verse_is_found_in_any_dress(sonnet, name, case):
    if (name, case) == ("numbered stanzas", str.lower):
        case = str
    assert parse_poem(case(VARIANTS[name](sonnet))).stanzas == parse_poem(case(sonnet)).stanzas


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_curly_quotes(tmp_path, sonnet, encoding):
    text = sonnet.replace("The gulls are gone.", "“The gull’s away”—").replace("sleeping", "cursèd")
    (tmp_path / "poem.txt").write_bytes(text.encode(encoding))
    analysis = rondel.analyze(tmp_path / "poem.txt")
    assert str(analysis.poem) == text.strip()
    assert analysis.form == rondel.analyze(sonnet).form


@pytest.mark.parametrize(
    "text",
    [
        "An old silent pond\nA frog is not jumping in\nSo nothing happens",
        "4 and 20 sparrows\nSitting on a wall\nI counted up to 10\nAnd could not count them all",
        "Little Miss Mabel\nSat on a table,\nEating her bread and her tea",
        "Rain\nfalls on the roof of the barn\nand into the open bucket",
        "so little hangs\nupon\n\na green tin water\ncan\n\nbeside the brown\ngoats",
        "1 little duck went out to play\n2 little ducks had gone away\n3 little ducks came back",
        "I\nam\nthe one who waits\nby the door",
        "By the river we sat down\nFar away from any town\nBy the light of the moon\nWe were sleeping very soon",
    ],
)
def test_verse_is_not_mistaken_for_its_trimmings(text):
    assert str(parse_poem(text)) == text


def test_labels_are_sections_and_a_bare_one_repeats():
    poem = parse_poem(
        "[Verse 1]\nI went away\n[Chorus]\nCome home\nCome home to me\n\n[Verse 2]\nI stayed\n\n[Chorus]\n"
    )
    assert poem.labels == ("Verse 1", "Chorus", "Verse 2", "Chorus")
    assert poem.stanzas[3] == poem.stanzas[1] == ["Come home", "Come home to me"]
    form = rondel.analyze(poem).form
    assert form.groups[3].label == "Chorus"
    assert [slot.links for slot in form.groups[3].slots] == [(rondel.Link(n, ("identical",)),) for n in (1, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "La mer a laissé sur le sable\nUne colonne de coquillages\nEt je suis venu dans la nuit",
        "Море оставило след на песке\nЯ пришёл с фонарём в руке",
        "古い池に\n何も飛ばない",
    ],
)
def test_another_language_is_refused(text):
    with pytest.raises(rondel.RondelError, match="seems to be in"):
        rondel.analyze(text)
