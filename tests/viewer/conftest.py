import pytest

from tests.viewer.desktop import start_desktop


@pytest.fixture(scope="package")
def desktop():
    with start_desktop() as desktop:
        yield desktop
