"""The Spanish that a model is shown before it writes."""

from rondel.languages.listed.prompts import ListedPrompts

LONG = """La higuera

Ha llovido en el huerto todo el día
Y las ramas se doblan hacia el suelo.
Mi abuelo, que plantó lo que quería,
No vio subir la higuera hasta este cielo.
Yo recojo los higos que han caído
Y pienso en lo que nunca le he pedido."""
SHORT = """La higuera

Ha llovido en el camino
Y huele a tierra mojada.
Los higos de mi vecino
Cayeron de madrugada.
Yo los recojo del suelo
Y se los llevo a mi abuelo."""
NOTED = """Un brindis por Amparo

[2: Expone sus cuadros por primera vez.]
{}
{}
[2: Pinta por las noches en el garaje.]
{}
{}

Marcos deja la panadería

[1: Ha hecho nuestro pan durante nueve años.]
{}
[2: Siempre empezaba a trabajar a las cuatro.]
{}
{}
[Antes: Y dejaba un rastro de harina por toda la ventana.]
{}
[2: Se muda a Lugo para abrir su propia tienda.]
{}
{}
[Antes: Seguro que muy pronto habrá una cola larga en la acera,]
{}
{}"""
LONG_NOTED = """Amparo hoy nos enseña su pintura,
Que nunca había visto tanta gente.
Trabaja en el garaje, lentamente,
Cuando ya la ciudad se queda oscura.
Nueve años lleva haciendo nuestro pan.
Llegaba al horno siempre de mañana,
A las cuatro, sin prisa y con afán,
Y dejaba su harina en la ventana.
Ahora se va a Lugo, donde espera
Abrir su propia tienda en una esquina.
Seguro que habrá colas en la acera,
Pues nadie sabe tanto de cocina."""
SHORT_NOTED = """Hoy Amparo, ilusionada,
Nos expone su paisaje.
Lo ha pintado en el garaje,
Despierta de madrugada.
Nueve años haciendo pan.
A las cuatro, de mañana,
Comenzaba con afán,
Con harina en la ventana.
Se va a Lugo en primavera
Y abre tienda en una esquina.
Habrá colas en la acera,
Pues sabe bien de cocina."""

prompts = ListedPrompts(
    VOICES={
        "modern": "Poemas nuevos",
        "light": "Versos festivos",
        "warm": "Versos para ocasiones especiales",
        "classic": "Antología de la poesía castellana",
    },
    SUBJECTS=[
        "el camino",
        "la lluvia",
        "una ventana",
        "el puerto",
        "septiembre",
        "la fuente",
        "un gorrión",
        "el regreso",
    ],
    RELATED_WORDS=(
        "Palabras e imágenes para un poema sobre la cocina: pan, vapor, olla, calor, cuchara\n"
        "Palabras e imágenes para un poema sobre {}:"
    ),
    ANY_TOPIC="cualquier cosa",
    noted_example=lambda meter: NOTED.format(*(LONG_NOTED if meter.length > 9 else SHORT_NOTED).splitlines()),
    poem_in=lambda meter: LONG if meter.length > 9 else SHORT,
    occasion="cumple|boda|se casa|aniversario|jubila|gradua|despedida|en memoria|gracias|felici|navidad|brindis",
    in_other_words="Dicho de otro modo",
    was="Antes",
)
