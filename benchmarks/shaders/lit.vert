#version 330
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 tex_coords;

uniform mat4 to_clip;

out vec3 surface_normal;
out vec2 uv;

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
    surface_normal = normal;
    uv = tex_coords;
}
