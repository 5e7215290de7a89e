#version 330
layout(location = 0) in vec3 position;

uniform vec4 placement;  // a centre and a scale

void main() {
    gl_Position = vec4(placement.xyz + position * placement.w, 1.0);
}
