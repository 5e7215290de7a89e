"""The panels' colours, fonts and spacing."""

from typing import NamedTuple

import fontpkg  # type: ignore[import-untyped]
from slimgui import imgui

type Color = tuple[float, float, float, float]


def _rgb(code: int, alpha: float = 1.0) -> Color:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, alpha


CLEAR = _rgb(0, 0.0)
BAR = _rgb(0x111318)
PANEL = _rgb(0x171A21)
CARD = _rgb(0x20242E)
RAISED = _rgb(0x2D3240)
HOVERED = _rgb(0x394052)
LINE = _rgb(0x2A2F3B)
TEXT = _rgb(0xE6E8EE)
MUTED = _rgb(0x939BAD)
ACCENT = _rgb(0xF5B451)
ON_ACCENT = _rgb(0x1C1405)
GOOD = _rgb(0x63D29A)
BAD = _rgb(0xFF7D7D)

SMALL, BODY, LARGE, HUGE = 14.5, 16.0, 20.0, 30.0  # font sizes
PADDING = 14.0


class Fonts(NamedTuple):
    text: imgui.Font
    code: imgui.Font


def load_fonts(io: imgui.IO) -> Fonts:
    return Fonts(
        *(
            io.fonts.add_font_from_memory_ttf(fontpkg.path(family).read_bytes(), BODY)
            for family in ("Inter", "JetBrains Mono")
        )
    )


def faded(color: Color, alpha: float) -> Color:
    return (*color[:3], alpha)


def apply(style: imgui.Style) -> None:
    style.window_padding = PADDING, 12.0
    style.frame_padding = 10.0, 5.0
    style.item_spacing = 8.0, 7.0
    style.cell_padding = 4.0, 2.0
    style.window_border_size = style.child_border_size = 0.0
    style.window_min_size = 1.0, 1.0
    style.window_rounding = 0.0
    style.child_rounding = style.popup_rounding = style.frame_rounding = 5.0
    style.grab_rounding, style.grab_min_size = 4.0, 14.0
    style.scrollbar_size = 11.0
    roles = {
        TEXT: "TEXT",
        MUTED: "TEXT_DISABLED",
        PANEL: "WINDOW_BG",
        BAR: "POPUP_BG TITLE_BG TITLE_BG_ACTIVE TITLE_BG_COLLAPSED",
        CARD: "FRAME_BG HEADER_HOVERED",
        RAISED: "BUTTON FRAME_BG_HOVERED FRAME_BG_ACTIVE HEADER HEADER_ACTIVE RESIZE_GRIP",
        HOVERED: "BUTTON_HOVERED BUTTON_ACTIVE SCROLLBAR_GRAB RESIZE_GRIP_HOVERED",
        LINE: "BORDER SEPARATOR TABLE_BORDER_LIGHT",
        ACCENT: "SLIDER_GRAB SLIDER_GRAB_ACTIVE RESIZE_GRIP_ACTIVE SEPARATOR_ACTIVE TEXT_LINK",
        CLEAR: "SCROLLBAR_BG CHILD_BG",
    }
    for color, names in roles.items():
        for name in names.split():
            style.colors[imgui.Col[name]] = color
