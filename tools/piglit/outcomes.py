"""The ways in which a test ends without passing."""


class Failure(Exception):
    """The implementation did not do what the test expects."""


class Skip(Exception):
    """The test needs something outside OpenGL 3.3 that the implementation does not claim."""
