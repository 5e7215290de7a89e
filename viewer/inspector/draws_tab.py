"""The frame's draws, a slider that stops it at any of them, and that draw's state."""

from slimgui import imgui

from glsim.debug.draws import Row
from glsim.debug.recording import RecordedDraw
from glsim.viewer.inspector import theme, widgets
from glsim.viewer.inspector.gui import Gui
from glsim.viewer.inspector.inspection import Details, Inspection
from glsim.viewer.inspector.widgets import box, paragraph, printable, width_left, write

_ROW = 22.0
_OPEN_AT_FIRST = ("Draw", "Textures")


class DrawsTab:
    def __init__(self) -> None:
        self._scrolled_to: int | None = None

    def __call__(self, inspection: Inspection, gui: Gui) -> None:
        draws = inspection.draws
        if not inspection.clock.paused:
            widgets.empty_state("The program is running", "Pause it to list a frame's draws.")
            if widgets.primary_button("Pause"):
                inspection.pause()
        elif draws is None:
            widgets.waiting("Recording the frame…")
        elif not draws:
            widgets.empty_state("No draws", "This frame made none.")
        else:
            _slider(inspection, len(draws))
            room = imgui.get_content_region_avail()[1]
            rows = min(len(draws), max(int(0.36 * room // _ROW), 3))
            with widgets.scrolling("draws", rows * _ROW):
                self._list(inspection, draws)
            imgui.separator()
            with widgets.scrolling("details"):
                if inspection.selected is None:
                    widgets.empty_state(
                        "The whole frame", "Choose a draw to stop there,", "and to see its state."
                    )
                elif details := widgets.answer(inspection.details, "Reading the draw…"):
                    _details(details, gui)

    def _list(self, inspection: Inspection, draws: list[RecordedDraw]) -> None:
        width, selected = width_left(), inspection.selected
        if selected is not None and selected != self._scrolled_to:
            lowest = (selected + 1) * _ROW - imgui.get_window_height()
            imgui.set_scroll_y(min(max(imgui.get_scroll_y(), lowest), selected * _ROW))
        self._scrolled_to = selected
        indent = 12.0 + 8 * len(str(len(draws)))
        for number, (x, y) in widgets.visible_rows(len(draws), _ROW):
            draw = draws[number]
            if imgui.invisible_button(f"draw {number}", (max(width, 1.0), _ROW)):
                inspection.select(None if number == selected else number)
            if number == selected or imgui.is_item_hovered():
                box((x, y), (width, _ROW), theme.RAISED if number == selected else theme.CARD, 4)
            alpha = 0.45 if selected is not None and number > selected else 1.0
            text, muted = theme.faded(theme.TEXT, alpha), theme.faded(theme.MUTED, alpha)
            y, size = y + 4, theme.SMALL
            color = theme.ACCENT if number == selected else muted
            write((x + indent - 4, y), str(number), color, size, align=1)
            end = (
                width - 14 - write((x + width - 6, y), f"{draw.primitives:,}", muted, size, align=1)
            )
            start = indent + 14 + write((x + indent + 6, y), draw.call, text, size, room=170)
            write((x + start, y), draw.origin.place, muted, size, room=end - start)


def _slider(inspection: Inspection, count: int) -> None:
    """Its last position is the whole frame, with whatever follows the last draw."""
    before = position = count if inspection.selected is None else inspection.selected
    side = imgui.get_frame_height()
    position -= widgets.icon_button("back", "One draw fewer", side=side)
    imgui.same_line(spacing=4)
    imgui.set_next_item_width(width_left() - side - 4)
    label = f"All {count:,} draws" if before == count else f"Up to draw {before:,}"
    grab = theme.faded(theme.ACCENT, 0.55)
    with widgets.colored(slider_grab=grab, slider_grab_active=grab):
        flags = imgui.SliderFlags.NO_INPUT
        _, position = imgui.slider_int("##stop", position, 0, count, label, flags)
    imgui.same_line(spacing=4)
    position += widgets.icon_button("forward", "One draw more", side=side)
    if position != before and 0 <= position <= count:
        inspection.select(None if position == count else position)


def _details(details: Details, gui: Gui) -> None:
    for title, rows in details.sections:
        flags = (
            imgui.TreeNodeFlags.DEFAULT_OPEN
            if title in _OPEN_AT_FIRST
            else imgui.TreeNodeFlags.NONE
        )
        with (
            widgets.font(theme.SMALL),
            widgets.colored(header=theme.CARD, header_hovered=theme.RAISED),
        ):
            is_open = imgui.collapsing_header(title, flags=flags)[0]
        if is_open and title.endswith("shader"):
            for number, (_, source) in enumerate(rows):
                _source(f"{title} {number}", source, gui)
        elif is_open:
            _table(title, rows)
        if is_open and title == "Textures":
            _textures(details, gui)


def _table(name: str, rows: list[Row]) -> None:
    if imgui.begin_table(name, 2, imgui.TableFlags.PAD_OUTER_X):
        imgui.table_setup_column("name", imgui.TableColumnFlags.WIDTH_STRETCH, 0.38)
        imgui.table_setup_column("value", imgui.TableColumnFlags.WIDTH_STRETCH, 0.62)
        for row in rows:
            for text, color in zip(row, (theme.MUTED, theme.TEXT), strict=True):
                imgui.table_next_column()
                paragraph(text, color, theme.SMALL)
        imgui.end_table()


def _textures(details: Details, gui: Gui) -> None:
    side = (width_left() - 12) / 3
    for number, (name, thumbnail) in enumerate(details.textures):
        if number % 3:
            imgui.same_line(spacing=6)
        corner = widgets.reserve(side, side)
        widgets.tooltip(name)
        widgets.picture(gui.texture(thumbnail), thumbnail.shape, corner, (side, side))


def _source(name: str, source: str, gui: Gui) -> None:
    flags = imgui.ChildFlags.ALWAYS_USE_WINDOW_PADDING
    with widgets.colored(child_bg=theme.BAR), widgets.font(theme.SMALL, gui.fonts.code):
        imgui.begin_child(name, (0.0, 220.0), flags, imgui.WindowFlags.HORIZONTAL_SCROLLBAR)
        imgui.text(printable(source))
        imgui.end_child()
