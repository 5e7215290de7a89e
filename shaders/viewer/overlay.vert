#version 330
// Dear ImGui's triangles. The window's own driver runs this, and never for the picture.

in vec2 position;  // from the top left, in the units of `size`
in vec2 tex_coord;
in vec4 color;

uniform vec2 size;

out vec2 place;
out vec4 tint;

void main() {
    place = tex_coord;
    tint = color;
    gl_Position = vec4((position / size - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}
