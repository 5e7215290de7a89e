"""What a window's callbacks are given. Positions are pixels of the picture, from its top left."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

import glfw

from glsim.viewer.native import Handle


@dataclass(frozen=True, slots=True)
class Key:
    name: str  # "a", "7", "space", "left", "escape", "f1", "left_shift": glfw's, in lower case
    pressed: bool
    repeated: bool
    modifiers: frozenset[str]  # of "shift", "control", "alt" and "super"


@dataclass(frozen=True, slots=True)
class Button:
    name: str  # "left", "right", "middle", or "4" to "8"
    pressed: bool
    x: float
    y: float
    modifiers: frozenset[str]


@dataclass(frozen=True, slots=True)
class Move:
    x: float
    y: float
    dx: float
    dy: float
    buttons: frozenset[str]  # those that are held


@dataclass(frozen=True, slots=True)
class Scroll:
    dx: float
    dy: float  # in notches, away from the user


@dataclass(frozen=True, slots=True)
class Drop:
    paths: tuple[Path, ...]


@dataclass(frozen=True, slots=True)
class Resize:
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Exposed:
    """The window must be painted again. No callback is given this."""


type Event = Key | Button | Move | Scroll | Drop | Resize | Exposed

_KEYS = {
    getattr(glfw, name): name.removeprefix("KEY_").lower()
    for name in dir(glfw)
    if name.startswith("KEY_") and name != "KEY_LAST"
}
_BUTTONS = ("left", "right", "middle", "4", "5", "6", "7", "8")
_MODIFIERS = {
    "shift": glfw.MOD_SHIFT,
    "control": glfw.MOD_CONTROL,
    "alt": glfw.MOD_ALT,
    "super": glfw.MOD_SUPER,
}


class Listener:
    """Queues a window's events, with positions in pixels from the window's top left.

    glfw calls back from inside any window's wait, where the program's own code must not run.
    """

    def __init__(self, window: Handle) -> None:
        self.events: deque[Event] = deque()
        self._position: tuple[float, float] | None = None
        self._held: frozenset[str] = frozenset()
        glfw.set_key_callback(window, self._on_key)
        glfw.set_mouse_button_callback(window, self._on_button)
        glfw.set_cursor_pos_callback(window, self._on_move)
        glfw.set_scroll_callback(window, lambda _, dx, dy: self.events.append(Scroll(dx, dy)))
        glfw.set_drop_callback(window, self._on_drop)  # type: ignore[arg-type]  # its stub is wrong
        glfw.set_window_refresh_callback(window, lambda _: self.events.append(Exposed()))

    def _on_drop(self, _: Handle, paths: list[str]) -> None:
        self.events.append(Drop(tuple(map(Path, paths))))

    def _on_key(self, _: Handle, key: int, scancode: int, action: int, bits: int) -> None:
        # glfw's codes are places on a US keyboard, so a letter takes its name from the layout.
        printed = glfw.get_key_name(key, scancode) if 0 <= key < glfw.KEY_ESCAPE else None
        is_letter = printed is not None and printed.isascii() and printed.isalpha()
        name = str(printed) if is_letter else _KEYS.get(key, "unknown")
        self.events.append(Key(name, action != glfw.RELEASE, action == glfw.REPEAT, _named(bits)))

    def _on_button(self, window: Handle, button: int, action: int, bits: int) -> None:
        if self._position is None:
            self._on_move(window, *glfw.get_cursor_pos(window))
        assert self._position is not None
        name, pressed = _BUTTONS[button], action == glfw.PRESS
        self._held = self._held | {name} if pressed else self._held - {name}
        self.events.append(Button(name, pressed, *self._position, _named(bits)))

    def _on_move(self, window: Handle, x: float, y: float) -> None:
        # macOS and Wayland give positions in points, and X11 and Windows in pixels.
        ratio = glfw.get_framebuffer_size(window)[0] / max(glfw.get_window_size(window)[0], 1)
        x, y = x * ratio, y * ratio
        last_x, last_y = self._position or (x, y)
        self._position = x, y
        self.events.append(Move(x, y, x - last_x, y - last_y, self._held))


def _named(bits: int) -> frozenset[str]:
    return frozenset(name for name, bit in _MODIFIERS.items() if bits & bit)
