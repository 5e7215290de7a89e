"""Saves instanced, textured strips, drawn with a uniform block and primitive restart."""

import sys

import moderngl
import numpy as np

context = moderngl.create_context(standalone=True, backend="egl")
print(context.info["GL_RENDERER"])
program = context.program(
    vertex_shader="""#version 330
    layout(std140) uniform View { mat4 transform; };
    in vec2 corner;
    in vec3 place;
    out vec2 uv;
    void main() { uv = corner; gl_Position = transform * vec4(place + vec3(corner, 0), 1); }
    """,
    fragment_shader="""#version 330
    uniform sampler2D picture;
    uniform vec3 tint;
    in vec2 uv;
    out vec4 color;
    void main() { color = vec4(texture(picture, uv).rgb * tint, 1); }
    """,
)
corners = np.float32([[0, 0], [1, 0], [0, 0.4], [1, 0.4], [0, 0.6], [1, 0.6], [0.5, 1]])
places = np.float32([[-0.9, -0.8, 0.5], [-0.4, -0.3, -0.2], [0, -0.6, 0.1]])
strips = context.vertex_array(
    program,
    [(context.buffer(corners), "2f", "corner"), (context.buffer(places), "3f/i", "place")],
    context.buffer(np.int32([0, 1, 2, 3, -1, 4, 5, 6])),
)
transform = np.eye(4, dtype=np.float32)
transform[2, 3] = 0.4
context.buffer(transform).bind_to_uniform_block(2)
program["View"].binding, program["tint"] = 2, (1, 0.9, 0.7)
context.texture((3, 3), 3, np.random.default_rng(1).bytes(27)).use()

target = context.simple_framebuffer((96, 64))
target.use()
target.clear(0.1, 0.1, 0.2)
context.enable(moderngl.DEPTH_TEST)
strips.render(moderngl.TRIANGLE_STRIP, instances=len(places))
assert context.error == "GL_NO_ERROR"
np.savez(sys.argv[1], rgb=np.frombuffer(target.read(), np.uint8).reshape(64, 96, 3)[::-1])
