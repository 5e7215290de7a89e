"""What a command or a window asks of a scene."""

from typing import Protocol

from glsim.scene.orbit import Orbit


class Scene(Protocol):
    """A scene belongs to the context that was current when it was made."""

    def camera(self, aspect: float) -> Orbit:
        """A good first view, for a picture of this width ÷ height."""

    def draw(self, width: int, height: int, camera: Orbit, time: float = 0.0) -> None:
        """Draws a whole frame, `time` seconds into the animation.

        It expects the default capabilities, masks and compare functions, and leaves them so.
        """
