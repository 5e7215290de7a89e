#version 330
layout(location = 0) in vec3 position;
layout(location = 3) in vec4 color;

out vec4 shade;

void main() {
    gl_Position = vec4(position, 1.0);
    shade = color;
}
