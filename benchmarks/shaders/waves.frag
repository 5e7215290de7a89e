#version 330
// Interfering waves: a square root, a sine and a division for each. The result is smooth, so two
// correct implementations of sin give nearly the same picture.
in vec2 uv;

uniform int waves;

out vec4 fragment;

void main() {
    vec2 source = vec2(0.45, 0.0);
    vec3 hue = vec3(1.0, 0.4, 0.1);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < waves; i++) {
        float range = distance(uv - 0.5, source);
        sum += hue * (sin(range * 60.0 + float(i)) / (1.0 + 8.0 * range));
        source = mat2(-0.7337, 0.6721, -0.6721, -0.7337) * source;
        hue = hue.yzx;
    }
    fragment = vec4(0.5 + sum * inversesqrt(float(waves)), 1.0);
}
