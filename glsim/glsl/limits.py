"""What a program may use, and how much source the front end takes."""

MAX_VERTEX_ATTRIBS = 16
MAX_TEXTURE_IMAGE_UNITS = 16  # in each stage
MAX_COMBINED_TEXTURE_IMAGE_UNITS = 48
MAX_DRAW_BUFFERS = 8
MAX_LIGHTS = 8
MAX_CLIP_PLANES = 8  # and clip distances
MAX_TEXTURE_UNITS = 8  # of fixed function
MAX_TEXTURE_COORDS = 8
MAX_VARYING_COMPONENTS = 128
MAX_UNIFORM_COMPONENTS = 16384  # in each stage, outside blocks
MAX_UNIFORM_BLOCKS = 12  # in each stage
MAX_UNIFORM_BLOCK_SIZE = 65536  # in bytes
MIN_PROGRAM_TEXEL_OFFSET = -8
MAX_PROGRAM_TEXEL_OFFSET = 7
MAX_GEOMETRY_OUTPUT_VERTICES = 256
MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS = 1024
MAX_FEEDBACK_BUFFERS = 4
MAX_FEEDBACK_COMPONENTS = 128  # of one vertex, in one buffer

LOOP_TRIPS = 16384  # for all the loops of one invocation: once it is spent, every loop ends

MAX_SOURCE_CHARACTERS = 1 << 21
MAX_IDENTIFIER_CHARACTERS = 1024  # in GLSL ES, and in any name that `##` makes
MAX_MACRO_TOKENS = 250_000  # that all the macros of one shader produce
MAX_MACRO_NESTING = 128
MAX_NESTING = 1024  # of expressions and statements. Each operator of a chain is one level.
MAX_STRUCT_NESTING = 64
MAX_TYPE_SCALARS = 65536
MAX_INLINED_STEPS = 500_000  # scalar operations of one stage, with calls inlined
MAX_IR_NESTING = 128  # of the branches and loops that remain in the IR

# The vertex attributes of the compatibility profile, above the generic ones.
BUILTIN_ATTRIBUTE_LOCATIONS = {
    "gl_Vertex": 0,
    "gl_Normal": 16,
    "gl_Color": 17,
    "gl_SecondaryColor": 18,
    "gl_FogCoord": 19,
    **{f"gl_MultiTexCoord{unit}": 20 + unit for unit in range(MAX_TEXTURE_COORDS)},
    "__edge_flag_in": 28,
    **{f"__material_in{index}": 29 + index for index in range(10)},
}
FIRST_INSTANCE_LOCATION = 63  # where `Program.vertex_alone` reads a number to add to gl_InstanceID
