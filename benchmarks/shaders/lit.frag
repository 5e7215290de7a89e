#version 330
in vec3 surface_normal;

out vec4 fragment;

void main() {
    float light = 0.2 + 0.8 * max(dot(normalize(surface_normal), vec3(0.36, 0.48, 0.8)), 0.0);
    fragment = vec4(vec3(0.9, 0.7, 0.4) * light, 1.0);
}
