"""GLX 1.4, but for pixmaps and fonts. X carries only finished pictures, and needs no GLX itself."""

from glsim.dropin.glx import binding, choosing, lacking

EXPORTS = choosing.EXPORTS

__all__ = ["EXPORTS", "binding", "lacking"]
