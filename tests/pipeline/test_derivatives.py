import numpy as np
import pytest

from tests.support.drawing import FULL_SCREEN, draw, fragment, use_program, window
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise

# One program, with a case in each channel. x and y are the pixel's integer coordinates.
CASES = fragment("""
    float x = floor(gl_FragCoord.x), y = floor(gl_FragCoord.y);
    color.r = dFdx(x * y) + 16.0 * dFdy(x * x * y);

    float v = 10.0 * x;
    if (int(x) % 2 == 1) v += 7.0;
    if (v != 10.0 * x) color.g = dFdx(v);

    float sum = 0.0;
    for (int i = 0; i < 2 * int(x); i++) {
        color.b += dFdx(sum);
        sum += 3.0;
    }

    if (x == value.x) discard;
    color.a = dFdx(x * 5.0 + v);
    color /= 255.0;
""")


def cases(positions=FULL_SCREEN, discarded_column=-1):
    def drawing(gl):
        use_program(gl, fragment=CASES)
        draw(gl, positions, (discarded_column, 0, 0, 0))

    return render(drawing, (4, 4)).color


def test_derivatives_are_differences_within_the_pixels_own_row_and_column():
    y, x = np.mgrid[:4, :4]
    assert (cases()[..., 0] == y + 16 * x * x).all()


def test_a_neighbour_outside_a_branch_keeps_its_variables():
    assert (cases()[..., 1] == [0, 17, 0, 17]).all()


def test_a_neighbour_that_left_a_loop_keeps_its_variables():
    assert (cases()[..., 2] == [0, 3, 0, 3]).all()


def test_a_discarded_neighbour_runs_on():
    assert (cases(discarded_column=2)[..., 3] == [22, 22, 0, 22]).all()


def test_pixels_that_are_not_covered_still_help():
    alone = cases(window([(3.25, 1.25), (3.75, 1.25), (3.5, 1.75)], size=(4, 4)))
    assert np.count_nonzero(alone.any(axis=-1)) == 1
    assert alone[1, 3].tolist() == [1 + 16 * 9, 17, 3, 22]


@pytest.mark.parametrize("kind", ["ordinary", "tiny"])
def test_derivatives_of_varyings_are_like_mesas(kind):
    def drawing(gl):
        body = "color = vec4(dFdx(value.x), dFdy(value.y), fwidth(value.z), dFdx(value.w)) + 0.5;"
        use_program(gl, fragment=fragment(body))
        positions = Noise(11).triangles(kind, 60)
        draw(gl, positions / positions[:, 3:], Noise(12).colors(180))

    assert_like_mesa(drawing)
