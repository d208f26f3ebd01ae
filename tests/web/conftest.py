import re
import subprocess
import sys

import pytest


class Studio:
    """The command, on a free port."""

    def __init__(self, folder, model):
        self.folder, self.port = folder, 0
        self.options = ["--no-browser", "--folder", folder, "--model", model, "--effort", "fast"]
        self.start()

    def start(self):
        command = [sys.executable, "-m", "rondel", "studio", "--port", str(self.port), *self.options]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        printed = re.search(r"(http://[\d.]+:(\d+)/)\?key=(\w+)", self.process.stderr.readline())
        self.address, self.home, self.port, self.key = printed[0], *printed.groups()

    def kill(self):
        self.process.kill()
        assert [row for row in self.process.communicate()[1].splitlines() if "This happens once" not in row] == []


@pytest.fixture(scope="module")
def studio(tmp_path_factory, small, model):
    served = Studio(tmp_path_factory.mktemp("studio"), small)
    yield served
    served.kill()


@pytest.fixture(scope="session")
def quatrain():
    return """# The Ferry
The ferry leaves at seven in the rain,
And all the gulls are sleeping on the pier.
I doubt that I shall come this way again,
Or find a town as kind as this one here.
"""


@pytest.fixture(scope="session")
def air():
    return "X:1\nT:The Low Road\nM:3/4\nL:1/4\nK:G\nD|G2 A|B2 d|c B A|D3-|D2 D|G2 A|A2 F|G2|]\n"
