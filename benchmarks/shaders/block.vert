#version 330
layout(location = 0) in vec3 position;

layout(std140) uniform Object {
    vec4 placement;  // a centre and a scale
    vec4 tint;
};

void main() {
    gl_Position = vec4(placement.xyz + position * placement.w, 1.0);
}
