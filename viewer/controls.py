"""The mouse's hold on a camera."""

from dataclasses import replace

from glsim.scene.orbit import Orbit
from glsim.scene.protocol import Scene
from glsim.viewer.events import Move, Scroll
from glsim.viewer.window import Window

DEGREES_PER_HEIGHT = 180.0  # of the picture, in a drag
ZOOM_PER_NOTCH = 0.9
_NEAREST, _FARTHEST = 1e-3, 20.0  # as multiples of the first view's distance


class Controls:
    """Until it is moved, the camera is the scene's own, and follows the picture's shape."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._scene: Scene | None = None
        self._first: tuple[float, Orbit] | None = None  # with its aspect
        self._moved: Orbit | None = None
        window.on_move(self._drag)
        window.on_scroll(self._zoom)

    @property
    def camera(self) -> Orbit:
        return self._moved or self._first_view()

    def attach(self, scene: Scene) -> None:
        self._scene, self._first, self._moved = scene, None, None

    def reset(self) -> None:
        self._move_to(None)

    def _first_view(self) -> Orbit:
        """Framing a model goes through all its vertices, so it is not done for each frame."""
        assert self._scene is not None
        aspect = self._window.context.width / self._window.context.height
        if self._first is None or self._first[0] != aspect:
            self._first = aspect, self._scene.camera(aspect)
        return self._first[1]

    def _drag(self, move: Move) -> None:
        if self._scene is None or not move.buttons:
            return
        right, down = (pixels / self._window.context.height for pixels in (move.dx, move.dy))
        if move.buttons == {"left"} and not self._window.keys & {"left_shift", "right_shift"}:
            self._move_to(
                self.camera.turned(-DEGREES_PER_HEIGHT * right, DEGREES_PER_HEIGHT * down)
            )
        else:
            self._move_to(self.camera.panned(-right, down))

    def _zoom(self, scroll: Scroll) -> None:
        if self._scene is not None:
            first = self._first[1].distance if self._first else self.camera.distance
            distance = self.camera.distance * ZOOM_PER_NOTCH**scroll.dy
            distance = min(max(distance, _NEAREST * first), _FARTHEST * first)
            self._move_to(replace(self.camera, distance=distance))

    def _move_to(self, camera: Orbit | None) -> None:
        self._moved = camera
        self._window.redraw()
