"""The scenes that `glsim view` shows, each for another part of the pipeline."""

from collections.abc import Callable

from glsim.scene.dusk import Dusk
from glsim.scene.galaxy import Galaxy
from glsim.scene.objects import GL
from glsim.scene.orrery import Orrery
from glsim.scene.pillars import Pillars
from glsim.scene.protocol import Scene

GALLERY: dict[str, Callable[[GL], Scene]] = {
    "Dusk": Dusk,
    "Pillars": Pillars,
    "Galaxy": Galaxy,
    "Orrery": Orrery,
}
