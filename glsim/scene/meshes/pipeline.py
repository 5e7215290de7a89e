"""All the state of a draw in one object, which is checked and compiled when it is made."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from types import MappingProxyType
from typing import Any, cast

from glsim.errors import NoContext, Unsupported
from glsim.gl.entry import current
from glsim.glsl.ir import Kind
from glsim.glsl.program import SamplerType, TextureTarget
from glsim.pipeline.backend import Backend
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry, Topology
from glsim.pipeline.limits import MAX_SAMPLES
from glsim.pipeline.state import (
    BlendState,
    Compare,
    DepthStencilState,
    DynamicState,
    PipelineState,
    RasterState,
    Rect,
)
from glsim.pipeline.storage import Buffer, Image, Layout, Target
from glsim.pipeline.texture import Sampler, TextureBinding
from glsim.scene.meshes.arguments import PRIMITIVES, Choice, canonical, choose
from glsim.scene.meshes.conflicts import conflicts
from glsim.scene.meshes.layout import VertexAttribute, offsets, to_layout, vertex_input
from glsim.scene.meshes.shader import Shader
from glsim.scene.meshes.targets import TargetFormats, name_of, texture_layout
from glsim.scene.meshes.vertices import numbers
from glsim.state.executable import Executable
from glsim.state.fixed.features import Features, draw_features, for_framebuffer
from glsim.state.fixed.switches import Switches
from glsim.state.fixed.variants import link_variant
from glsim.state.framebuffers.traits import traits_of
from glsim.state.machine import State
from glsim.state.resolve import resolve_pipeline

_MULTISAMPLED = (TextureTarget.MULTISAMPLE, TextureTarget.MULTISAMPLE_ARRAY)


def current_state(caller: str) -> State:
    state = current.state
    if not isinstance(state, State):
        raise NoContext(f"{caller} needs a current context: use `with glsim.Context(w, h):`.")
    return state


@dataclass(frozen=True, eq=False)
class Pipeline:
    """A shader with the state that it draws under, and the formats of what it draws to.

    It needs a current context, for whose device it compiles. The default formats are those of a
    context's own framebuffer. `dataclasses.replace` makes one that differs in a few fields.
    """

    shader: Shader
    layout: Sequence[VertexAttribute]
    raster: RasterState = field(default_factory=RasterState.of)
    depth_stencil: DepthStencilState = field(default_factory=DepthStencilState.of)
    blend: BlendState = field(default_factory=BlendState.of)
    topology: Choice[Topology] = Topology.TRIANGLES
    color_formats: Sequence[str | None] = ("rgba8",)
    depth_format: str | None = "depth24_stencil8"
    samples: int = 1
    _: KW_ONLY
    polygon_offset: tuple[float, float] | None = None  # the factor and the units
    texture_formats: Mapping[str, str] = field(default_factory=dict)  # by sampler, if not rgba8
    compiled: "Compiled" = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.shader, Shader):
            raise TypeError(f"`shader` must be a glsim.Shader, not {type(self.shader).__name__}.")
        if not isinstance(self.color_formats, list | tuple):
            raise TypeError("`color_formats` must be a list, with a format for each location.")
        vars(self).update(
            layout=to_layout(self.layout, "layout"),
            raster=canonical(RasterState, self.raster, "raster"),
            depth_stencil=canonical(DepthStencilState, self.depth_stencil, "depth_stencil"),
            blend=canonical(BlendState, self.blend, "blend"),
            topology=choose(PRIMITIVES, self.topology, "topology"),
            color_formats=tuple(self.color_formats),
            polygon_offset=None if self.polygon_offset is None else _pair(self.polygon_offset),
            texture_formats=MappingProxyType(dict(self.texture_formats)),
        )
        vars(self)["compiled"] = Compiled(self)
        self.compiled.prepare(current_state("A Pipeline").queue.backend)

    @property
    def state(self) -> PipelineState:
        """What the backend is given: the very blocks that the same GL calls resolve to."""
        return self.compiled.example.pipeline

    def bind(self) -> None:
        """Makes it what `mesh.render()` draws with, in this context. GL's draws ignore it."""
        current_state("Pipeline.bind").pipeline = self


class Compiled:
    """What a Pipeline derives from its fields, and what it has already checked."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.shader = shader = pipeline.shader
        self.layout, self.topology = tuple(pipeline.layout), cast("Topology", pipeline.topology)
        raster, tests, blend = pipeline.raster, pipeline.depth_stencil, pipeline.blend
        self._formats = TargetFormats.declared(
            tuple(pipeline.color_formats), pipeline.depth_format, pipeline.samples
        )
        self._overrides: dict[str, Any] = {"stipple_period": 0}
        if pipeline.polygon_offset is not None:
            factor, units = pipeline.polygon_offset
            self._overrides |= {"offset_factor": factor, "offset_units": units}
            raster = raster.changed(offset_fill=True, offset_line=True, offset_point=True)
        self._blocks = raster, tests, blend
        target = self._formats.one_pixel()
        self.executable = _variant(shader.executable, raster, self.topology, target)
        program = self.executable.program
        arrays = vertex_input(self.layout, program, Buffer(bytes(3 * offsets(self.layout)[-1])))
        for conflict in conflicts(program, tests, blend, self._formats):
            raise ValueError(conflict)
        self._texture_layouts = _texture_layouts(shader, pipeline.texture_formats)
        self.example = Draw(
            resolve_pipeline(self.executable, *self._blocks, traits_of(target)),
            DynamicState(Rect(0, 0, 1, 1)),
            target,
            Geometry(self.topology, arrays, 0, 3),
            tuple(map(_example_texture, program.samplers, self._texture_layouts)),
            program.initial_uniforms,
            bytes(16 * len(program.locations)),
        )
        self._backends: weakref.WeakSet[Backend] = weakref.WeakSet()
        self._target: Callable[[], Target | None] = lambda: None  # of the last draw
        self._textures: tuple[TextureBinding, ...] = ()
        self._dynamic = (self.example.dynamic, self.example.dynamic._replace(**self._overrides))

    def prepare(self, backend: Backend) -> None:
        if backend not in self._backends:
            backend.prepare(self.example)
            self._backends.add(backend)

    def make_draw(self, state: State, geometry: Geometry) -> Draw:
        """The pipeline's blocks stand in for the context's, for as long as that takes."""
        executable, shader = self.executable, self.shader
        if executable is not shader.executable:
            executable.follow(shader.executable)
        theirs, ours = self._dynamic
        if state.dynamic is not theirs:
            theirs, ours = self._dynamic = state.dynamic, state.dynamic._replace(**self._overrides)
        raster, tests, blend = state.raster, state.depth_stencil, state.blend
        state.raster, state.depth_stencil, state.blend = self._blocks
        state.dynamic = ours
        try:
            draw = shader.make_draw(state, executable, geometry)
        finally:
            state.raster, state.depth_stencil, state.blend = raster, tests, blend
            state.dynamic = theirs
        if draw.target is not self._target():
            self._check_target(draw.target)
            self.prepare(state.queue.backend)
        if draw.textures is not self._textures:
            self._check_textures(draw.textures)
        return draw

    def _check_target(self, target: Target) -> None:
        if (formats := TargetFormats.of(target)) != self._formats:
            declared, bound = self._formats.spelled(), formats.spelled()
            name = next(name for name in declared if declared[name] != bound[name])
            raise ValueError(
                f"The pipeline's `{name}` is {declared[name]}, but the target that is bound has "
                f"{bound[name]}."
            )
        self._target = weakref.ref(target)

    def _check_textures(self, textures: tuple[TextureBinding, ...]) -> None:
        for index, declared in enumerate(self._texture_layouts):
            texture, name = textures[index], self.shader.samplers[index]
            layout = texture.levels[0][0].layout
            if texture.sampler.anisotropy > 1:
                raise Unsupported(
                    f"`{name}` has anisotropic filtering, which a pipeline does not compile. "
                    "Draw with its Shader."
                )
            if layout is not declared and layout.widest is not declared.widest:
                raise ValueError(
                    f"The pipeline's `texture_formats` has {name_of(declared)} for `{name}`, but "
                    f"`shader` has a texture of {name_of(layout)} there."
                )
        self._textures = textures


def _pair(offset: object) -> tuple[float, float]:
    values = numbers(offset, "polygon_offset")
    if values.shape != (2,):
        raise ValueError(f"`polygon_offset` is {offset!r}, but must be (factor, units).")
    return float(values[0]), float(values[1])


def _variant(
    user: Executable, raster: RasterState, topology: Topology, target: Target
) -> Executable:
    """Smooth points and lines, and the clamping of gl_FrontColor, are fixed function's code."""
    features = draw_features(Switches.of(), user.shaders, {}, raster, topology, False, core=True)
    features = for_framebuffer(features, Switches.of(), raster, traits_of(target))
    return user if features == Features() else link_variant(user, features, ())


def _texture_layouts(shader: Shader, formats: Mapping[str, str]) -> list[Layout]:
    program = shader.executable.program
    samplers = {each.name: each for each in program.uniforms if isinstance(each.type, SamplerType)}
    layouts = [_usual_layout(sampler) for sampler in program.samplers]
    for name, format in formats.items():
        if name not in samplers:
            raise ValueError(f"`texture_formats` has `{name}`, but `shader` uses no such sampler.")
        first, count = samplers[name].offset, samplers[name].length or 1
        layout = texture_layout(format, f"texture_formats[{name!r}]")
        if layout.holds_integers != layouts[first].holds_integers:
            raise ValueError(
                f"`texture_formats` has {format!r} for `{name}`, but `shader` reads "
                f"{program.samplers[first].kind.value}s there."
            )
        layouts[first : first + count] = [layout] * count
    return layouts


def _usual_layout(sampler: SamplerType) -> Layout:
    if sampler.shadow:
        return Layout.DEPTH24
    return Layout.UNORM8 if sampler.kind is Kind.FLOAT else Layout.INT32


def _example_texture(sampler: SamplerType, layout: Layout) -> TextureBinding:
    image = Image(layout, 1, samples=MAX_SAMPLES if sampler.target in _MULTISAMPLED else 1)
    faces = (image,) * (6 if sampler.target is TextureTarget.CUBE else 1)
    return TextureBinding((faces,), Sampler(compare=Compare.LEQUAL if sampler.shadow else None))
