"""The scenes that `glsim view` shows, each for another part of the pipeline."""

from collections.abc import Callable

from glsim.scene.dusk import Dusk
from glsim.scene.galaxy import Galaxy
from glsim.scene.objects import GL
from glsim.scene.orrery import Orrery
from glsim.scene.pillars import Pillars
from glsim.scene.protocol import Scene

# The viewer opens on the first, so that one has to be smooth without a GPU.
GALLERY: dict[str, Callable[[GL], Scene]] = {
    "Pillars": Pillars,
    "Dusk": Dusk,
    "Galaxy": Galaxy,
    "Orrery": Orrery,
}
