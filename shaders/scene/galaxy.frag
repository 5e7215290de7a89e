flat in vec3 light;

out vec4 fragment;

void main() {
    vec2 place = 2.0 * gl_PointCoord - 1.0;
    float falloff = max(1.0 - dot(place, place), 0.0);
    fragment = vec4(light * falloff * falloff, 0.0);
}
