"""The German that a model is shown before it writes."""

from rondel.languages.listed.prompts import ListedPrompts
from rondel.languages.meter import Meter

EXAMPLES = {
    "iambic": """Der Regen hat den Garten schwer gemacht,
Die Äste hängen tief bis in das Gras.
Ein Apfel fiel herunter in der Nacht,
Den gestern bei der Ernte man vergaß.
Wer diese Bäume pflanzte, ist schon fort,
Doch seine Leiter lehnt noch immer dort.""",
    "short iambic": """Der Regen macht den Garten schwer,
Die Äste hängen tief ins Gras.
Die Körbe stehen noch umher,
Die gestern jemand hier vergaß.""",
    "trochaic": """Regen macht den Garten schwer,
Äste hängen tief ins Gras.
Körbe stehen noch umher,
Die ein Nachbar hier vergaß.""",
    "triple": """Es regnet im Garten seit gestern um vier,
Die Äpfel sind schwer und sie fallen ins Gras.
Ich sammle sie auf und ich bringe sie dir,
Die Leiter ist rutschig, die Schuhe sind nass.""",
}
NOTED = """Ein Hoch auf Vera

[2: Sie stellt zum ersten Mal ihre Bilder aus.]
{}
{}
[2: Sie malt nachts im Keller.]
{}
{}

Markus verlässt die Bäckerei

[1: Er hat viele Jahre lang unser Brot gebacken.]
{}
[2: Er fing immer um vier Uhr an.]
{}
{}
[Vorher: Noch bevor für uns andere der Tag begann.]
{}
[2: Er zieht nach Kiel und eröffnet einen eigenen Laden.]
{}
{}
[Vorher: Wir wissen schon jetzt, die Leute kommen von überall her,]
{}
{}"""
NOTED_LINES = {
    "iambic": """Zum ersten Mal stellt Vera Bilder aus,
Und viele Gäste kommen in das Haus.
Sie malt in ihrem Keller jede Nacht
Und hat es damit wirklich weit gebracht.
So viele Jahre buk er unser Brot.
Um vier Uhr morgens fing er immer an,
Im Dunkeln, lange vor dem Morgenrot,
Noch ehe für uns selbst der Tag begann.
Nun zieht er fort nach Kiel, hinauf ans Meer,
Und öffnet dort den Laden seiner Träume.
Die Leute kommen bald von weitem her,
Und warmer Duft erfüllt die neuen Räume.""",
    "short iambic": """Die Vera stellt die Bilder aus,
Zum ersten Mal, vor vollem Haus.
Sie malt im Keller jede Nacht
Und hat es damit weit gebracht.
Seit Jahren backt er unser Brot.
Um vier Uhr fing er immer an,
Noch lange vor dem Morgenrot,
Bevor für uns der Tag begann.
Nun zieht er fort nach Kiel ans Meer
Und macht dort einen Laden auf.
Die Leute kommen zu ihm her,
So nimmt das Leben seinen Lauf.""",
    "trochaic": """Vera stellt die Bilder aus,
Erstmals und vor vollem Haus.
Tief im Keller, jede Nacht,
Malt sie, bis der Tag erwacht.
Jahre backt er unser Brot.
Schon um vier Uhr fing er an,
Lange vor dem Morgenrot,
Ehe unser Tag begann.
Bald schon zieht er fort ans Meer,
Macht in Kiel den Laden auf.
Alle Leute kommen her,
Und das Glück nimmt seinen Lauf.""",
}


def _kind(meter: Meter) -> str:
    """Of the meters that have two syllables to a foot, the nearest."""
    return "trochaic" if meter.foot == "trochaic" else "short iambic" if meter.foot and meter.length < 5 else "iambic"


prompts = ListedPrompts(
    VOICES={
        "modern": "Neue Gedichte",
        "light": "Heitere Verse",
        "warm": "Verse für besondere Anlässe",
        "classic": "Hausschatz deutscher Dichtung",
    },
    SUBJECTS=["der Weg", "Regen", "ein Fenster", "der Hafen", "September", "der Brunnen", "eine Amsel", "Heimkehr"],
    RELATED_WORDS=(
        "Wörter und Bilder für ein Gedicht zum Thema Küche: Brot, Dampf, Kessel, warm, Löffel\n"
        "Wörter und Bilder für ein Gedicht zum Thema {}:"
    ),
    ANY_TOPIC="irgendetwas",
    noted_example=lambda meter: NOTED.format(*NOTED_LINES[_kind(meter)].splitlines()),
    poem_in=lambda meter: "Fallobst\n\n" + EXAMPLES["triple" if meter.triple else _kind(meter)],
    occasion="geburt|hochzeit|heirat|jubil|ruhestand|rente|taufe|abschied|gedenken|dank|glückwunsch|weihnacht",
    in_other_words="Mit anderen Worten",
    was="Vorher",
)
