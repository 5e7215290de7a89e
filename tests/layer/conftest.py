import pytest

import glsim
from tests.support import harness


@pytest.fixture
def context():
    with glsim.Context(4, 4, backend=harness.default_backend) as opened:
        yield opened
