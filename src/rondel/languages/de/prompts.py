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
NOTED = """Markus verlässt die Bäckerei

[1: Er hat neun Jahre lang unser Brot gebacken.]
Neun Jahre lang hat er für uns gebacken.
[2: Er fing immer um vier Uhr an.]
Um vier Uhr morgens fing er immer an,
Wir hörten ihn im Hof das Brennholz hacken,
[Vorher: Noch bevor für uns andere der Tag begann.]
Noch ehe für uns selbst der Tag begann.
[2: Er zieht nach Kiel und eröffnet einen eigenen Laden.]
Nun zieht er fort nach Kiel, und dort am Meer
Eröffnet er den Laden seiner Träume.
[Vorher: Wir wissen schon jetzt, die Leute kommen von überall her,]
Die Leute kommen bald von weitem her,
Und warmer Duft erfüllt die neuen Räume."""


def _poem_in(meter: Meter) -> str:
    iambic = "short iambic" if meter.foot and meter.length < 5 else "iambic"
    return "Fallobst\n\n" + EXAMPLES["triple" if meter.triple else "trochaic" if meter.foot == "trochaic" else iambic]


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
    NOTED_EXAMPLE=NOTED,
    poem_in=_poem_in,
    occasion="geburt|hochzeit|heirat|jubil|ruhestand|rente|taufe|abschied|gedenken|dank|glückwunsch|weihnacht",
    in_other_words="Mit anderen Worten",
    was="Vorher",
)
