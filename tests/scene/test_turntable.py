import numpy as np
import pytest

from glsim.matrices import translation
from glsim.scene import shapes
from glsim.scene.model import Material, Model, Part
from glsim.scene.turntable import turntable


@pytest.mark.parametrize("aspect", [0.4, 2.5])
@pytest.mark.parametrize("pitch", [-90, -35, 0, 20, 80])
def test_every_view_shows_the_whole_model_and_one_is_filled(aspect, pitch):
    model = Model((Part(shapes.torus_knot(2, 3, 0.3, 48, 8), Material(), translation(5, 6, 7)),))
    extents = []
    for camera in turntable(model, aspect, 90, pitch):
        (points,) = model.points(camera.view())
        clip = np.c_[points, np.ones(len(points))] @ np.reshape(camera.projection(aspect), (4, 4))
        extents.append(np.abs(clip[:, :3] / clip[:, 3:]).max(axis=0))
    x, y, z = np.max(extents, axis=0)
    assert 0.895 < max(x, y) < 0.9 + 1e-9
    assert z < 1
