#version 330
layout(location = 0) in vec3 position;
layout(location = 2) in vec2 tex_coords;
layout(location = 3) in vec4 color;

out vec2 uv;
out vec4 tint;

void main() {
    gl_Position = vec4(position, 1.0);
    uv = tex_coords;
    tint = color;
}
