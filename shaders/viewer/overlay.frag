#version 330

in vec2 place;
in vec4 tint;

uniform sampler2D image;

out vec4 fragment;

void main() {
    fragment = tint * texture(image, place);
}
