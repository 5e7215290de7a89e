"""All the state of one context. A state group adds one line to `State`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from glsim.pipeline.backend import Backend
from glsim.pipeline.packing import PixelStore
from glsim.pipeline.state import (
    BlendState,
    DepthStencilState,
    DynamicState,
    Faces,
    LogicOp,
    PointShape,
    RasterState,
    Rect,
)
from glsim.state.buffers import BufferObject, BufferRange
from glsim.state.debug_output import DebugOutput
from glsim.state.dispatch import CORE_PROFILE, Dispatch, dispatch_for
from glsim.state.executable import Executable
from glsim.state.fixed.group import FixedFunction
from glsim.state.framebuffers.attachments import Renderbuffer
from glsim.state.framebuffers.base import Framebuffer
from glsim.state.framebuffers.default import DefaultFramebuffer
from glsim.state.framebuffers.group import ClearValues, SampleMasks
from glsim.state.framebuffers.objects import FramebufferObject
from glsim.state.immediate.group import Immediate
from glsim.state.memo import remember
from glsim.state.modes import DISCARDING, Detour
from glsim.state.names import Names
from glsim.state.pixels.group import Pixels
from glsim.state.programs import ProgramObject, ShaderObject
from glsim.state.queries import Fence, Queries
from glsim.state.queue import Queue
from glsim.state.residency import DEFAULT_BUDGET, Residency
from glsim.state.stages.group import Stages
from glsim.state.texture_parameters import SamplerObject
from glsim.state.textures import Texture, TextureUnits
from glsim.state.vertex_arrays import ArrayLayout, CurrentValues, LayoutKey, VertexArrayObject

# What one glPushAttrib saved: each value, after the function that restores it.
type SavedAttributes = list[tuple[Callable[["State", Any], None], Any]]


@dataclass(slots=True, eq=False)
class Objects:
    """The objects that OpenGL lets contexts share."""

    buffers: Names[BufferObject] = field(default_factory=lambda: Names("buffer"))
    textures: Names[Texture] = field(default_factory=lambda: Names("texture"))
    samplers: Names[SamplerObject] = field(default_factory=lambda: Names("sampler"))
    programs: Names[ShaderObject | ProgramObject] = field(default_factory=lambda: Names("program"))
    renderbuffers: Names[Renderbuffer] = field(default_factory=lambda: Names("renderbuffer"))
    fences: Names[Fence] = field(default_factory=lambda: Names("sync object"))


@dataclass(slots=True, eq=False, kw_only=True)
class State:
    core: bool  # the profile
    queue: Queue
    dispatch: Dispatch
    objects: Objects = field(default_factory=Objects)
    error: int = 0  # the flag that glGetError reads
    debug: DebugOutput = field(default_factory=DebugOutput)

    framebuffers: Names[FramebufferObject] = field(default_factory=lambda: Names("framebuffer"))
    default_framebuffer: DefaultFramebuffer
    draw_framebuffer: Framebuffer
    read_framebuffer: Framebuffer
    renderbuffer: Renderbuffer | None = None
    sample_masks: SampleMasks = field(default_factory=SampleMasks)
    clear: ClearValues = field(default_factory=ClearValues)

    # These four go to the backend. Each is immutable, and is replaced when it changes.
    raster: RasterState
    depth_stencil: DepthStencilState = field(default_factory=DepthStencilState.of)
    blend: BlendState = field(default_factory=BlendState.of)
    dynamic: DynamicState
    known_dynamics: dict[DynamicState, DynamicState]

    # These reach the four above only while their capability is enabled.
    cull_face: Faces = Faces.BACK
    logic_op: LogicOp = LogicOp.COPY
    scissor_box: Rect

    point_origin_lower_left: bool = False
    switches: dict[int, bool] = field(default_factory=dict)  # capabilities kept nowhere else
    hints: dict[int, int] = field(default_factory=dict)
    pack: PixelStore = field(default_factory=PixelStore)
    unpack: PixelStore = field(default_factory=PixelStore)
    attribute_stack: list[SavedAttributes] = field(default_factory=list)
    client_attribute_stack: list[SavedAttributes] = field(default_factory=list)

    buffers: dict[int, BufferObject | None] = field(default_factory=dict)  # by binding point
    buffer_ranges: dict[tuple[int, int], BufferRange] = field(default_factory=dict)  # and index

    vertex_arrays: Names[VertexArrayObject] = field(default_factory=lambda: Names("vertex array"))
    default_vertex_array: VertexArrayObject
    vertex_array: VertexArrayObject
    known_layouts: dict[LayoutKey, ArrayLayout] = field(default_factory=dict)
    current_values: CurrentValues = field(default_factory=CurrentValues)
    restart_index: int = 0
    active_restart_index: int | None = None  # the same, while primitive restart is enabled
    detours: set[Detour] = field(default_factory=set)
    queries: Queries = field(default_factory=Queries)

    textures: TextureUnits
    residency: Residency

    fixed: FixedFunction = field(default_factory=FixedFunction)
    immediate: Immediate = field(default_factory=Immediate)
    pixels: Pixels = field(default_factory=Pixels)
    stages: Stages = field(default_factory=Stages)

    program: ProgramObject | None = None
    executable: Executable | None = None  # outlives a failed relink of `program`
    pipeline: object = None  # the glsim.Pipeline that is bound, which only meshes draw with

    @classmethod
    def initial(
        cls,
        backend: Backend,
        width: int,
        height: int,
        core: bool,
        texture_budget: int = DEFAULT_BUDGET,
        samples: int = 1,
    ) -> "State":
        queue = Queue(backend)
        framebuffer = DefaultFramebuffer(width, height, samples, queue)
        vertex_array = VertexArrayObject(0)
        dynamic = DynamicState(framebuffer.bounds)
        return cls(
            core=core,
            dispatch=dispatch_for(frozenset([CORE_PROFILE] if core else [])),
            queue=queue,
            default_framebuffer=framebuffer,
            draw_framebuffer=framebuffer,
            read_framebuffer=framebuffer,
            raster=RasterState.of(point_shape=PointShape.SPRITE if core else PointShape.ALIASED),
            dynamic=dynamic,
            known_dynamics={dynamic: dynamic},
            scissor_box=framebuffer.bounds,
            default_vertex_array=vertex_array,
            vertex_array=vertex_array,
            textures=TextureUnits(core),
            residency=Residency(queue, texture_budget),
        )

    @property
    def draws_nothing(self) -> bool:
        """Whether clears and pixel rectangles leave the framebuffer alone, as primitives do."""
        return not DISCARDING.isdisjoint(self.detours)

    def set_detour(self, detour: Detour, on: bool) -> None:
        (self.detours.add if on else self.detours.discard)(detour)

    def detach(self, source: Texture | Renderbuffer) -> None:
        """On its deletion. A framebuffer that is not bound keeps it."""
        self.draw_framebuffer.detach(source)
        self.read_framebuffer.detach(source)

    def change_dynamic(self, **changes: Any) -> None:
        """Equal values give the same object, on which backends memoise."""
        dynamic = self.dynamic._replace(**changes)
        known = self.known_dynamics
        self.dynamic = known.get(dynamic) or remember(known, dynamic, dynamic)
