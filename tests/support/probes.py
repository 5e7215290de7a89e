"""Programs, written as IR, that copy what the pipeline computes to where a test can see it."""

from functools import cache

from glsim.glsl import ir
from glsim.glsl.ir import Builtin, Kind, Op, System
from glsim.glsl.program import Interpolation, Program, SamplerType, TextureTarget

# How many coordinates a target takes, and how many of them have a gradient.
DIMENSIONS = {
    TextureTarget.TEXTURE_1D: (1, 1),
    TextureTarget.TEXTURE_2D: (2, 2),
    TextureTarget.TEXTURE_3D: (3, 3),
    TextureTarget.CUBE: (3, 3),
    TextureTarget.RECTANGLE: (2, 2),
    TextureTarget.ARRAY_1D: (2, 1),
    TextureTarget.ARRAY_2D: (3, 2),
}
_ZERO = ir.Const(Kind.FLOAT, 0)


class Builder:
    """A shader without branches."""

    def __init__(self):
        self.body = []

    def emit(self, instruction, kind, *fields):
        self.body.append(instruction(result := ir.Value(kind), *fields))
        return result

    def read(self, instruction, kind, count, *fields):
        results = tuple(ir.Value(kind) for _ in range(count))
        self.body.append(instruction(results, *fields))
        return results

    def inputs(self, first, count, kind=Kind.FLOAT):
        return tuple(self.emit(ir.ReadInput, kind, first + slot) for slot in range(count))

    def system(self, system, kind=Kind.FLOAT):
        value = self.emit(ir.ReadSystem, kind, system)
        return value if kind is Kind.FLOAT else self.compute(Op.CONVERT, Kind.FLOAT, value)

    def compute(self, op, kind, *args):
        return self.emit(ir.Compute, kind, op, args)

    def shader(self, slots, builtins=()):
        return ir.Shader(tuple(self.body), {**dict(enumerate(slots)), **dict(builtins)})


def vertex_probe(builder, locations, outputs, samplers=()):
    """A program for `shade_vertices`, whose varyings are `outputs`."""
    vertex = builder.shader(outputs, dict.fromkeys(ir.POSITION, _ZERO))
    varyings = (Interpolation.FLAT,) * len(outputs)
    return Program(vertex, Builder().shader([]), tuple(range(locations)), varyings, samplers, b"")


@cache
def attribute_probe():
    """Gives the words of attributes 0 and 1, then the vertex and the instance."""
    b = Builder()
    ids = [b.emit(ir.ReadSystem, Kind.INT, name) for name in (System.VERTEX_ID, System.INSTANCE_ID)]
    return vertex_probe(b, 2, [*b.inputs(0, 8, Kind.UINT), *ids])


@cache
def sampling_probe(target, shadow):
    """Reads a texture in every way. The attributes are (coordinates, reference), (dx, level of
    detail), (dy, bias) and the integers (texel, level)."""
    b, (count, axes) = Builder(), DIMENSIONS[target]
    at, dx, dy, texel = (*(b.inputs(first, 4) for first in (0, 4, 8)), b.inputs(12, 4, Kind.INT))
    offset = () if target is TextureTarget.CUBE else (3, -8, 7)[:axes]
    reference = at[3] if shadow else None
    outputs = [
        *b.read(ir.Sample, Kind.FLOAT, 4, 0, at[:count], dx[3], (), (), offset, reference),
        *b.read(
            ir.Sample, Kind.FLOAT, 4, 0, at[:count], dy[3], dx[:axes], dy[:axes], (), reference
        ),
        *b.read(ir.Size, Kind.INT, 3, 0, texel[3]),
    ]
    if not shadow and target is not TextureTarget.CUBE:
        outputs += b.read(ir.Fetch, Kind.FLOAT, 4, 0, texel[:count], texel[3])
    return vertex_probe(b, 4, outputs, (SamplerType(target, shadow=shadow),))


@cache
def raster_probe(steers_tests=False):
    """Attribute 0 is the position, and attribute 1 a colour, which goes to location 0.

    Locations 1 to 3 get every other input of a fragment, and some derivatives. The second source
    has centroid varyings. Attribute 2 is the
    point size, the edge flag and a stencil reference. With `steers_tests`, the fragment shader
    discards, and writes depth and that reference.
    """
    v = Builder()
    position, color, (size, edge, stencil) = v.inputs(0, 4), v.inputs(4, 4), v.inputs(8, 3)
    builtins = dict(zip(ir.POSITION, position, strict=True)) | {
        Builtin.POINT_SIZE: size,
        Builtin.EDGE_FLAG: v.compute(Op.LESS, Kind.BOOL, _ZERO, edge),
    }
    vertex = v.shader(
        [*color, *color[:2], v.compute(Op.CONVERT, Kind.INT, stencil), *color[2:]], builtins
    )
    varyings = (Interpolation.SMOOTH,) * 4 + (Interpolation.NOPERSPECTIVE,)

    f = Builder()
    *color, noperspective, flat = f.inputs(0, 6)
    x, y, z, w = map(f.system, (System.FRAG_X, System.FRAG_Y, System.FRAG_Z, System.FRAG_W))
    s, t = f.system(System.SHAPE_S), f.system(System.SHAPE_T)
    number = f.system(System.PRIMITIVE_ID, Kind.INT)
    front = f.system(System.FRONT_FACING, Kind.BOOL)
    slopes = f.compute(Op.DFDX, Kind.FLOAT, color[0]), f.compute(Op.DFDY, Kind.FLOAT, s)
    slots = [*color, color[0], noperspective, flat, w, s, t, number, front, *slopes, z]
    slots.append(f.compute(Op.SUBTRACT, Kind.FLOAT, x, y))
    steering = {}
    if steers_tests:
        steering[Builtin.DISCARD] = f.compute(Op.LESS, Kind.BOOL, color[0], color[1])
        steering[Builtin.DEPTH] = color[2]
        steering[Builtin.STENCIL] = f.inputs(6, 1, Kind.INT)[0]
    varyings += (Interpolation.FLAT,) * 2
    varyings += (Interpolation.SMOOTH_CENTROID, Interpolation.NOPERSPECTIVE_CENTROID)
    second = dict(enumerate([*f.inputs(7, 2), color[1], color[0]], 4 * ir.SECOND_SOURCE))
    return Program(vertex, f.shader(slots, steering | second), (0, 1, 2), varyings, (), b"")


@cache
def copying_probe():
    """Attribute 0 is the position, and the words of attribute 1 go to all eight locations."""
    v, f = Builder(), Builder()
    vertex = v.shader(v.inputs(4, 4, Kind.UINT), zip(ir.POSITION, v.inputs(0, 4), strict=True))
    fragment = f.shader(f.inputs(0, 4, Kind.UINT) * 8)
    return Program(vertex, fragment, (0, 1), (Interpolation.FLAT,) * 4, (), b"")
