from dataclasses import replace

from glsim.scene.dusk import Dusk
from tests.support.harness import assert_like_mesa, read_frame, render

SIZE = (160, 80)


def test_the_demo_scene_looks_as_it_does_on_mesa():
    def draw(gl):
        scene = Dusk(gl)
        scene.draw(*SIZE, replace(scene.camera(2.0), yaw=10.0, pitch=12.0), time=1.5)

    frame = assert_like_mesa(draw, SIZE, color=6, depth=2**10, outliers=128)
    assert frame.stencil.any()


def test_a_frame_depends_on_its_time_and_not_on_the_frames_before_it():
    frames = []

    def draw(gl):
        scene = Dusk(gl)
        for time in (0.0, 2.0, 0.0):
            scene.draw(*SIZE, scene.camera(2.0), time)
            frames.append(read_frame(gl, SIZE).color)

    render(draw, SIZE, backend="compute")
    assert (frames[0] != frames[1]).any()
    assert (frames[0] == frames[2]).all()
