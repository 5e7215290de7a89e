#version 330
layout(std140) uniform Object {
    vec4 placement;
    vec4 tint;
};

out vec4 fragment;

void main() {
    fragment = tint;
}
