"""One pixel, magnified, and everything that happened to it."""

from slimgui import imgui

from glsim.debug.history import PixelEvent
from glsim.debug.pictures import Picture
from glsim.debug.words import counted
from glsim.viewer.inspector import theme, widgets
from glsim.viewer.inspector.inspection import Inspection
from glsim.viewer.inspector.widgets import Point, box, swatch, width_left, write

_REACH = 4  # of the magnifier, in pixels each way
_CELL = 9.0
_CARD = 70.0
_STRIP = 26.0  # the card of a clear or an upload


def pixel_tab(inspection: Inspection) -> int | None:
    """Returns the number of a draw whose card was clicked."""
    if inspection.pixel is None:
        widgets.empty_state(
            "Click a pixel", "See every fragment that reached it,", "and why each one won or lost."
        )
        return None
    if inspection.color is not None:
        _magnifier(inspection, inspection.color, *inspection.pixel)
    history = widgets.answer(inspection.history, "Replaying the pixel…")
    if history is None:
        return None
    if not history:
        widgets.empty_state("Untouched", "Nothing in this frame reached the pixel.")
    clicked = None
    with widgets.scrolling("history"):
        imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (4.0, 4.0))
        for number, event in enumerate(history):
            corner = imgui.get_cursor_screen_pos()
            size = max(width_left(), 1.0), _CARD if event.draw else _STRIP
            if imgui.invisible_button(f"event {number}", size) and event.draw:
                clicked = event.draw.number
            if imgui.is_item_visible():
                (_fragment if event.draw else _write)(event, corner, size)
        imgui.pop_style_var()
    return clicked


def _magnifier(inspection: Inspection, color: Picture, column: int, row: int) -> None:
    """A click in it picks a neighbour."""
    side = (2 * _REACH + 1) * _CELL
    left, top = imgui.get_cursor_screen_pos()
    is_clicked = imgui.invisible_button("magnifier", (side, side))
    box((left, top), (side, side), theme.BAR, 0.0)
    rows, columns = (
        range(max(center - _REACH, 0), min(center + _REACH + 1, size))
        for center, size in zip((row, column), color.shape[:2], strict=True)
    )
    for y in rows:
        for x in columns:
            corner = left + (x - column + _REACH) * _CELL, top + (y - row + _REACH) * _CELL
            red, green, blue, _ = (color[y, x] / 255).tolist()
            box(corner, (_CELL, _CELL), (red, green, blue, 1.0), 0.0)
            end = corner[0] + _CELL, corner[1] + _CELL
            if is_clicked and imgui.is_mouse_hovering_rect(corner, end):
                inspection.pick(x, y)
    for margin, shade in ((2, theme.BAR), (1, theme.TEXT)):
        corner = left + _REACH * _CELL - margin, top + _REACH * _CELL - margin
        widgets.outline(corner, (_CELL + 2 * margin, _CELL + 2 * margin), shade)

    left += side + 14
    write((left, top + 3), f"Pixel {column}, {row}", size=theme.LARGE)
    final = color[row, column].tolist()
    swatch((left, top + 32), final)
    write((left + 24, top + 32), _numbers(final))
    if history := inspection.history.result:
        fragments = [event for event in history if event.draw]
        rejected = sum(event.rejected_by is not None for event in fragments)
        summary = f"{counted(len(fragments), 'fragment')}, {rejected:,} rejected"
        write((left, top + 58), summary, theme.MUTED, theme.SMALL)


def _fragment(event: PixelEvent, corner: Point, size: Point) -> None:
    assert event.draw is not None
    (x, y), width, small = corner, size[0], theme.SMALL
    color = theme.BAD if event.rejected_by else theme.GOOD
    box(corner, size, theme.RAISED if imgui.is_item_hovered() else theme.CARD)
    box((x, y + 8), (2.0, size[1] - 16), color, 0.0)
    taken = 20 + write((x + 12, y + 7), f"Draw {event.draw.number}")
    source = f"primitive {event.primitive} · {event.origin.place}"
    write((x + taken, y + 8), source, theme.MUTED, small, room=width - taken - 74)
    write((x + 12, y + 28), event.outcome.replace("GL_", ""), color, small, room=width - 20)
    output = "no colour" if event.output is None else "  ".join(f"{v:.3f}" for v in event.output)
    taken = 20 + write((x + 12, y + 47), "shader", theme.MUTED, small)
    write((x + taken, y + 47), output, size=small, room=width - taken - 8)
    if not event.rejected_by:
        swatch((x + width - 64, y + 8), event.before)
        write((x + width - 36, y + 8), "→", theme.MUTED, small, align=0.5)
        swatch((x + width - 24, y + 8), event.after)
    lines = [str(event.origin), event.outcome]
    lines += [f"instance {event.instance}"] * bool(event.instance)
    lines += [] if event.depth is None else [f"depth {event.depth:.8f}"]
    widgets.tooltip("\n".join([*lines, f"{_numbers(event.before)}  →  {_numbers(event.after)}"]))


def _write(event: PixelEvent, corner: Point, size: Point) -> None:
    (x, y), width = corner, size[0]
    box(corner, size, theme.faded(theme.CARD, 0.5))
    taken = 20 + write((x + 12, y + 6), event.outcome.capitalize(), size=theme.SMALL)
    write((x + taken, y + 6), event.origin.place, theme.MUTED, theme.SMALL, room=width - taken - 30)
    if event.after != event.before:
        swatch((x + width - 24, y + 5), event.after)


def _numbers(color: tuple[int, ...] | list[int]) -> str:
    return ", ".join(map(str, color))
