import pytest

import rondel


@pytest.fixture(scope="session")
def ballad():
    return """# The Ferry

The ferry leaves at seven, love,
The river's running high;
I've packed the apples and the bread
And said my last goodbye.

Lanterns are swinging on the quay,
The horses stamp and steam,
And everything I ever owned
Is drifting down the stream.
"""


@pytest.fixture(scope="session")
def song(ballad):
    return rondel.song(words=ballad, seed=1)


@pytest.fixture(scope="session")
def air():
    return """X:1
T:The Low Road
M:3/4
L:1/4
K:G
D|G2 A|B2 d|c B A|G2 B|A2 G|E2 F|D3-|D2 D|
G2 A|B2 d|e d c|B2 G|c2 B|A2 F|G3-|G2|]
"""
