"""The pieces that the panels are made of."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from slimgui import imgui

from glsim.viewer.inspector import theme
from glsim.viewer.inspector.theme import Color
from glsim.viewer.jobs import Job

type Point = tuple[float, float]

_ROUNDING = 5.0
_LONGEST_LINE = 400  # more than a panel can show
_FIXED = (
    imgui.WindowFlags.NO_DECORATION
    | imgui.WindowFlags.NO_MOVE
    | imgui.WindowFlags.NO_SCROLL_WITH_MOUSE
)


def packed(color: Color) -> int:
    return imgui.get_color_u32(color)


def printable(text: str) -> str:
    """Dear ImGui takes UTF-8 that ends at the first NUL, and a file's name need not be that."""
    return text.encode(errors="replace").decode().replace("\0", "?")


def width_left() -> float:
    return imgui.get_content_region_avail()[0]


def gap(height: float) -> None:
    imgui.dummy((0.0, height))


@contextmanager
def font(size: float, face: imgui.Font | None = None) -> Iterator[None]:
    imgui.push_font(face, size)
    yield
    imgui.pop_font()


@contextmanager
def colored(**roles: Color) -> Iterator[None]:
    for role, color in roles.items():
        imgui.push_style_color(imgui.Col[role.upper()], color)
    yield
    imgui.pop_style_color(len(roles))


@contextmanager
def fixed_window(
    name: str, corner: Point, size: Point, color: Color, padding: Point
) -> Iterator[None]:
    imgui.set_next_window_pos(corner)
    imgui.set_next_window_size(size)
    imgui.push_style_var(imgui.StyleVar.WINDOW_PADDING, padding)
    with colored(window_bg=color):
        imgui.begin(name, flags=_FIXED)
    imgui.pop_style_var()
    yield
    imgui.end()


@contextmanager
def scrolling(name: str, height: float = 0.0) -> Iterator[None]:
    imgui.begin_child(name, (0.0, height))
    yield
    imgui.end_child()


def paragraph(text: str, color: Color = theme.TEXT, size: float = theme.BODY) -> None:
    with font(size), colored(text=color):
        imgui.text_wrapped(printable(text))


def heading(text: str) -> None:
    gap(3)
    paragraph(text, theme.MUTED, theme.SMALL)


def write(
    at: Point,
    text: str,
    color: Color = theme.TEXT,
    size: float = theme.BODY,
    *,
    align: float = 0.0,
    room: float = math.inf,
) -> float:
    """One line outside the layout, cut to `room`. `align` is 0 for left and 1 for right."""
    text = printable(text[:_LONGEST_LINE])
    with font(size):
        while (width := imgui.calc_text_size(text)[0]) > room and len(text) > 1:
            text = text[: max(min(int(len(text) * room / width), len(text) - 2), 0)] + "…"
        imgui.get_window_draw_list().add_text((at[0] - align * width, at[1]), packed(color), text)
    return width


def box(corner: Point, size: Point, color: Color, rounding: float = _ROUNDING) -> None:
    end = corner[0] + size[0], corner[1] + size[1]
    imgui.get_window_draw_list().add_rect_filled(corner, end, packed(color), rounding)


def outline(corner: Point, size: Point, color: Color, thickness: float = 1.0) -> None:
    end = corner[0] + size[0], corner[1] + size[1]
    imgui.get_window_draw_list().add_rect(corner, end, packed(color), 2.0, thickness=thickness)


def reserve(width: float, height: float) -> Point:
    """Takes room in the layout, and returns its top left."""
    corner = imgui.get_cursor_screen_pos()
    imgui.dummy((width, height))
    return corner


def swatch(corner: Point, rgb: Sequence[float], side: float = 16.0) -> None:
    box(corner, (side, side), (rgb[0] / 255, rgb[1] / 255, rgb[2] / 255, 1.0), 2.0)
    outline(corner, (side, side), theme.faded(theme.TEXT, 0.25))


def tooltip(text: str) -> None:
    if not imgui.is_item_hovered():
        return
    imgui.push_style_var(imgui.StyleVar.WINDOW_PADDING, (9.0, 6.0))
    imgui.push_style_var(imgui.StyleVar.WINDOW_ROUNDING, _ROUNDING)
    if imgui.begin_tooltip():
        imgui.push_text_wrap_pos(340.0)
        with font(theme.SMALL):
            imgui.text(printable(text))
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()
    imgui.pop_style_var(2)


def segmented[T](name: str, labels: Mapping[T, str], current: T | None, width: float) -> T | None:
    """A row of choices that share `width`. It returns the one that was clicked."""
    x, y = imgui.get_cursor_screen_pos()
    height, clicked = imgui.get_frame_height() + 2, None
    box((x, y), (width, height), theme.CARD)
    widths = [imgui.calc_text_size(printable(label))[0] for label in labels.values()]
    spare = (width - sum(widths)) / len(labels)
    imgui.begin_group()
    for number, (choice, label) in enumerate(labels.items()):
        size = max(widths[number] + spare, 1.0), height
        imgui.set_cursor_screen_pos((x, y))
        if imgui.invisible_button(f"{name} {number}", size):
            clicked = choice
        color = theme.TEXT if choice == current or imgui.is_item_hovered() else theme.MUTED
        if choice == current:
            box((x + 2, y + 2), (size[0] - 4, height - 4), theme.HOVERED, 4.0)
        write((x + size[0] / 2, y + 6), label, color, align=0.5)
        x += size[0]
    imgui.end_group()
    return clicked


def primary_button(label: str) -> bool:
    pressed = theme.faded(theme.ACCENT, 0.85)
    with colored(
        text=theme.ON_ACCENT, button=theme.ACCENT, button_hovered=pressed, button_active=pressed
    ):
        return imgui.button(label, (width_left(), 32.0))


# Convex polygons within a square from −1 to 1.
_ICONS: dict[str, list[list[Point]]] = {
    "play": [[(-0.7, -1), (1, 0), (-0.7, 1)]],
    "back": [[(0.5, 0.8), (-0.7, 0), (0.5, -0.8)]],
    "forward": [[(-0.5, -0.8), (0.7, 0), (-0.5, 0.8)]],
    "pause": [[(x, -1), (x + 0.6, -1), (x + 0.6, 1), (x, 1)] for x in (-0.9, 0.3)],
    "step": [[(-1, -1), (0.5, 0), (-1, 1)], [(0.6, -1), (1, -1), (1, 1), (0.6, 1)]],
}


def icon_button(icon: str, hint: str, color: Color = theme.TEXT, side: float = 28.0) -> bool:
    x, y = imgui.get_cursor_screen_pos()
    is_clicked = imgui.button(f"##{hint}", (side, side))
    for polygon in _ICONS[icon]:
        points = [(x + side / 2 + 5 * u, y + side / 2 + 5 * v) for u, v in polygon]
        imgui.get_window_draw_list().add_convex_poly_filled(points, packed(color))
    tooltip(hint)
    return is_clicked


def spinner(center: Point, radius: float = 6.0) -> None:
    start = 5.0 * imgui.get_time()
    shapes = imgui.get_window_draw_list()
    shapes.path_arc_to(center, radius, start, start + 4.5, 20)
    shapes.path_stroke(packed(theme.ACCENT), thickness=2.0)


def waiting(text: str) -> None:
    width = width_left()
    x, y = reserve(width, 32.0)
    box((x, y), (width, 32.0), theme.CARD)
    spinner((x + 18, y + 16))
    write((x + 34, y + 8), text, theme.MUTED, room=width - 40)


def answer[Result](job: Job[Result], while_busy: str) -> Result | None:
    """The job's result. Without one, it shows the wait or the error."""
    result, error = job.result, job.error
    if error is not None:
        paragraph(error, theme.BAD)
    elif result is None:
        waiting(while_busy)
    return result


def empty_state(title: str, *lines: str) -> None:
    width = width_left()
    x, y = reserve(width, 110.0 + 19 * len(lines))
    write((x + width / 2, y + 60), title, size=theme.LARGE, align=0.5)
    for number, line in enumerate(lines):
        write((x + width / 2, y + 92 + 19 * number), line, theme.MUTED, theme.SMALL, align=0.5)


def visible_rows(count: int, height: float) -> Iterator[tuple[int, Point]]:
    """Takes room for all the rows, and yields those on the screen with the cursor at each."""
    x, top = imgui.get_cursor_screen_pos()
    first = max(int((imgui.get_window_pos()[1] - top) // height), 0)
    for row in range(first, min(first + int(imgui.get_window_height() // height) + 2, count)):
        imgui.set_cursor_screen_pos((x, top + row * height))
        yield row, (x, top + row * height)
    imgui.set_cursor_screen_pos((x, top))
    gap(count * height)


def picture(texture: int, shape: tuple[Any, ...], corner: Point, room: Point) -> None:
    """As large as fits, in the middle of the room."""
    scale = min(room[0] / shape[1], room[1] / shape[0])
    width, height = shape[1] * scale, shape[0] * scale
    x, y = corner[0] + (room[0] - width) / 2, corner[1] + (room[1] - height) / 2
    box(corner, room, theme.BAR, 3.0)
    imgui.get_window_draw_list().add_image(texture, (x, y), (x + width, y + height))
