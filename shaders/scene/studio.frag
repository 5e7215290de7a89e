// A warm key light, a cool fill and a sky, all distant and fixed to the camera.
const vec3 KEY = vec3(-0.45, 0.6, 0.66);
const vec3 KEY_HALFWAY = vec3(-0.247, 0.329, 0.911);
const vec3 FILL = vec3(0.87, 0.05, 0.49);

in vec3 eye_normal;
in vec4 tint;
#ifdef TEXTURED
in vec2 uv;
uniform sampler2D base_color;
#endif
uniform float alpha_cutoff;
uniform float least_alpha;  // 1 for a surface that is not blended

out vec4 fragment;

void main() {
    vec4 base = tint;
#ifdef TEXTURED
    base *= texture(base_color, uv);
#endif
#ifdef MASKED
    if (base.a < alpha_cutoff) discard;
#endif
    vec3 n = normalize(gl_FrontFacing ? eye_normal : -eye_normal);
    vec3 light = vec3(0.09, 0.1, 0.12) * (1.0 + 0.6 * n.y)
        + vec3(0.88, 0.84, 0.76) * max(dot(n, KEY), 0.0)
        + vec3(0.13, 0.16, 0.22) * max(dot(n, FILL), 0.0);

    float highlight = max(dot(n, KEY_HALFWAY), 0.0);
    for (int squaring = 0; squaring < 6; squaring++) highlight *= highlight;

    // Light adds up linearly. Squares and square roots stand in for the sRGB curve.
    vec3 radiance = base.rgb * base.rgb * light + (0.12 * highlight + 0.004);
    fragment = vec4(sqrt(radiance), max(base.a, least_alpha));
}
