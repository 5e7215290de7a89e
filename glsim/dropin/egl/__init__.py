"""EGL 1.5 for desktop OpenGL: one display, one device, pbuffers, and contexts with no surface."""

from glsim.dropin.egl import configs, contexts, displays, lacking, surfaces
from glsim.dropin.egl.calls import EXPORTS

__all__ = ["EXPORTS", "configs", "contexts", "displays", "lacking", "surfaces"]
