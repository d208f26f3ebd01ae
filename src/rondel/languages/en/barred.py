"""Slurs and obscenities, which the writer never uses of its own accord. They are kept in ROT13."""

import codecs
import re

_STEMS = """
shpx fuvg phag avtt arteb arterff snttbg sntbg juber fyhg ovgpu nffubyr nefrubyr pbpxfhpx jrgonpx
cvpxnavaa zhyngg erqfxva znfgheong cbeab oybjwbo qvyqb
"""
_WORDS = """
snt snttl qlxr qvxr xvxr lvq uror wrjrff fcvp fcvpx jbc qntb qntbr tbbx puvax puvanzna puvanzra wnc avc
pbba qnexl qnexvr qnexrl fnzob pbbyvr fdhnj vawha cnxv enturnq gbjryurnq xnssve ubggragbg rfxvzb tlcfl
tlcfvr tvcfl tvcfvr tlc tlccrq tlccvat ubaxl ubaxvr xenhg cbynpx jbt tbyyvjbt dhnqebba bpgbebba
oynpxnzbbe unysoerrq genaal genaavr ubzb yrfob cbbs cbbsgre dhrre fbqbzvgr fbqbzl ergneq ergneqrq fcnfgvp
fcnm zbatbybvq zvqtrg pevccyr zbeba vzorpvyr pbpx qvpx cevpx chffl chffvr gjng gvg gvggl gvggvr obbo nff
nefr onfgneq cvff cvffrq cvffvat jnax jnaxre phz wvmm cbea encr encrq encvat encvfg cravf intvan nahf
nany gheq penc ohttre uneybg ubbxre anmv uvgyre betnfz frzra
"""
_PATTERN = re.compile(
    "(?:.*(?:{}).*)|(?:{})(?:s|es|'s)?".format(
        *("|".join(codecs.decode(words, "rot13").split()) for words in (_STEMS, _WORDS))
    )
)


def barred(word: str) -> bool:
    return bool(_PATTERN.fullmatch(word.lower()))
