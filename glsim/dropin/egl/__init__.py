"""EGL 1.5 for desktop OpenGL: one display and one device, pbuffers, and contexts with no surface."""

from glsim.dropin.egl import configs, contexts, displays, surfaces
from glsim.dropin.egl.calls import EXPORTS

__all__ = ["EXPORTS", "configs", "contexts", "displays", "surfaces"]
