#version 330
in vec3 surface_normal;
in vec2 uv;

uniform sampler2D image;

out vec4 fragment;

void main() {
    float light = 0.2 + 0.8 * max(dot(normalize(surface_normal), vec3(0.36, 0.48, 0.8)), 0.0);
    fragment = vec4(texture(image, uv).rgb * light, 1.0);
}
