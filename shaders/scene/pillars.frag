in vec3 in_map;
in vec3 ambient;
in vec3 direct;

uniform sampler2DShadow shadows;

out vec4 fragment;

void main() {
    fragment = vec4(sqrt(ambient + direct * textureLod(shadows, in_map, 0.0)), 1.0);
}
