"""The cost of a frame, the views of it, and its check against the reference."""

from statistics import median

from slimgui import imgui

from glsim.debug.recording import View
from glsim.debug.words import counted
from glsim.viewer.clock import KEPT_FRAMES, Clock, Cost
from glsim.viewer.inspector import theme, widgets
from glsim.viewer.inspector.gui import Gui
from glsim.viewer.inspector.inspection import SIDES, Check, Inspection
from glsim.viewer.inspector.widgets import box, heading, paragraph, reserve, width_left, write

VIEWS: dict[View, str] = {
    "color": "Colour",
    "depth": "Depth",
    "stencil": "Stencil",
    "wireframe": "Wireframe",
    "overdraw": "Overdraw",
}
_LEGENDS = {
    "color": "The colour buffer, as the program drew it.",
    "depth": "Nearer is brighter. The far plane is black.",
    "stencil": "0 is black, then blue, red and yellow, to white from 8.",
    "wireframe": "Every edge that no solid surface hides.",
    "overdraw": "Fragments in a pixel: blue is 1, and white is 8 or more.",
}
_SIDE_NAMES = {"actual": "glsim", "expected": "Reference", "difference": "Difference"}
_SMOOTHED_FRAMES = 12


def frame_tab(inspection: Inspection, gui: Gui) -> None:
    with widgets.scrolling("frame"):
        _timing(inspection.clock)
        _counts(inspection)
        heading("View")
        if view := widgets.segmented("view", VIEWS, inspection.view, width_left()):
            inspection.show(view)
        if error := inspection.replay.error:
            paragraph(error, theme.BAD, theme.SMALL)
        else:
            paragraph(_LEGENDS[inspection.view], theme.MUTED, theme.SMALL)
        if inspection.selected is not None:
            paragraph(
                f"The frame stops after draw {inspection.selected}.", theme.ACCENT, theme.SMALL
            )
        widgets.gap(3)
        _check(inspection, gui)


def _timing(clock: Clock) -> None:
    width, costs = width_left(), list(clock.costs) or [Cost()]
    x, y = reserve(width, 96.0)
    box((x, y), (width, 96.0), theme.CARD)
    recent = costs[-_SMOOTHED_FRAMES if clock.is_running else -1 :]
    seconds = median(cost.seconds for cost in recent)
    taken = write((x + 12, y + 8), f"{seconds * 1000:,.1f}", size=theme.HUGE)
    write((x + 18 + taken, y + 19), "ms a frame", theme.MUTED)
    interval = median(cost.interval for cost in recent)
    rate = f"{1 / interval:.1f} frames/s" if clock.is_running and interval else "idle"
    color = theme.ACCENT if clock.paused else theme.MUTED
    write((x + width - 12, y + 19), "paused" if clock.paused else rate, color, align=1)

    # A frame that compiled kernels would flatten the others, so it is cut off.
    tallest = 1.6 * median(cost.seconds for cost in costs) or 1.0
    pitch = (width - 24) / KEPT_FRAMES
    box((x + 12, y + 86), (width - 24, 1), theme.HOVERED, 0.0)
    for place, cost in enumerate(costs, KEPT_FRAMES - len(costs)):
        height = max(41 * min(cost.seconds / tallest, 1.0), 1.0)
        color = theme.BAD if cost.compiles else theme.faded(theme.ACCENT, 0.75)
        box((x + 12 + place * pitch, y + 86 - height), (pitch - 1, height), color, 0.0)


def _counts(inspection: Inspection) -> None:
    last = inspection.clock.costs[-1] if inspection.clock.costs else Cost()
    counts = {
        "draws": (last.draws, "In the last frame."),
        "triangles": (last.primitives, "In the last frame, with lines and points."),
        "dispatches": (last.dispatches, "Of compute shaders, in the last frame."),
        "compiles": (
            inspection.backend.statistics.compiles,
            "Of kernels, in all. A red bar is a frame that needed one.",
        ),
    }
    width = (width_left() - 18) / 4
    for number, (name, (count, hint)) in enumerate(counts.items()):
        if number:
            imgui.same_line(spacing=6)
        x, y = reserve(width, 52.0)
        widgets.tooltip(hint)
        box((x, y), (width, 52.0), theme.CARD)
        shown = f"{count:,}" if count < 1_000_000 else f"{count / 1e6:.3g} M"
        write((x + width / 2, y + 7), shown, size=theme.LARGE, align=0.5)
        write((x + width / 2, y + 29), name, theme.MUTED, theme.SMALL, align=0.5)


def _check(inspection: Inspection, gui: Gui) -> None:
    job = inspection.check
    if inspection.wants_check or job.is_busy or job.result or job.error:
        if check := widgets.answer(job, "The reference is drawing this frame…"):
            _verdict(check, job.seconds)
            _sides(inspection, gui, check)
        return
    if widgets.primary_button("Check this frame"):
        inspection.request_check()
    paragraph(
        "Draws it again with the numpy reference, and compares every byte of colour, depth and "
        "stencil.",
        theme.MUTED,
        theme.SMALL,
    )


def _verdict(check: Check, seconds: float) -> None:
    width, wrong = width_left(), check.comparison.pixels
    color = theme.BAD if wrong else theme.GOOD
    x, y = reserve(width, 32.0)
    box((x, y), (width, 32.0), theme.faded(color, 0.13))
    text = f"× Different in {counted(wrong, 'pixel')}" if wrong else "✓ Equal in every byte"
    write((x + 12, y + 8), text, color)
    write((x + width - 12, y + 9), f"{seconds:.1f} s", theme.MUTED, theme.SMALL, align=1)


def _sides(inspection: Inspection, gui: Gui, check: Check) -> None:
    width = (width_left() - 12) / 3
    for number, side in enumerate(SIDES):
        if number:
            imgui.same_line(spacing=6)
        x, y = imgui.get_cursor_screen_pos()
        if imgui.invisible_button(side, (width, 0.75 * width + 22)):
            inspection.side = side
        thumbnail, room = check.thumbnails[side], (width, 0.75 * width)
        widgets.picture(gui.texture(thumbnail), thumbnail.shape, (x, y), room)
        is_shown = inspection.side == side
        if is_shown or imgui.is_item_hovered():
            widgets.outline((x, y), room, theme.ACCENT if is_shown else theme.MUTED, 1.5)
        color = theme.TEXT if is_shown else theme.MUTED
        write((x + width / 2, y + room[1] + 5), _SIDE_NAMES[side], color, theme.SMALL, align=0.5)
