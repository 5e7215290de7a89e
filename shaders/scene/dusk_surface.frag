const vec3 LAMP = vec3(-0.55, 0.68, 0.485);
const vec3 BAND = vec3(0.83, 0.5, 0.25);

in vec3 from_eye;
in vec3 world_normal;
in vec4 haze;

uniform vec3 matt;
uniform vec3 polish;  // the reflectance, seen head-on
uniform vec3 glow;
uniform vec3 opacity;  // head-on and at the rim, and what a reflection loses per unit of depth
uniform float up;  // −1 in the floor's mirror
uniform vec3 eye;

out vec4 fragment;

void main() {
    vec3 mirror = vec3(1.0, up, 1.0);
    vec3 view = normalize(from_eye) * mirror;
    vec3 n = normalize(world_normal) * mirror;
    float facing = dot(view, n);
    vec3 bounce = view - 2.0 * facing * n;
    float rim = 1.0 - abs(facing);
    rim *= rim;

    // What the surface mirrors: the sky, dimmer in the floor, a round lamp and a bright band.
    float toward_lamp = dot(bounce, LAMP);
    float lamp = clamp((toward_lamp - 0.95) * 50.0, 0.0, 1.0);
    float sheen = max(toward_lamp * 0.6 + 0.4, 0.0);
    float band = clamp(1.6 - 7.0 * abs(dot(bounce, BAND) - 0.72), 0.0, 1.0);
    vec3 surroundings = sky(bounce) * (bounce.y < 0.0 ? 1.2 : 2.2)
        + vec3(1.0, 0.92, 0.8) * (12.0 * lamp + 1.5 * sheen * sheen * sheen + 0.8 * band * band);

    vec3 light = vec3(0.1, 0.12, 0.24)
        + vec3(0.9, 0.85, 0.8) * max(dot(n, LAMP), 0.0)
        + vec3(1.6, 0.55, 0.2) * max(dot(n, SUN) + 0.25, 0.0);
    vec3 radiance = glow + matt * light + mix(polish, vec3(1.0), rim * rim) * surroundings;

    float alpha = min(mix(opacity.x, opacity.y, rim + lamp * 0.8), opacity.y);
    alpha /= 1.0 - opacity.z * (eye.y + from_eye.y);
    fragment = vec4(mix(display(radiance), haze.rgb, haze.a), alpha);
}
