layout(location = 0) in vec4 seed;

uniform mat4 world_to_clip;
uniform float focal_length;  // in pixels
uniform float time;
uniform float size;
uniform float brightness;

flat out vec3 light;

void main() {
    float radius = 0.015 + seed.x * (0.5 + 0.55 * seed.x);
    float along = 6.2831853 * fract(seed.y + time * 0.012 / (0.12 + radius));
    float turn = 7.0 * radius + 0.4 * seed.z;
    vec2 ellipse = radius * vec2(cos(along), 0.68 * sin(along));
    vec2 axis = vec2(cos(turn), sin(turn));
    float height = (fract(seed.w * 61.0) - 0.5) * (0.03 + 0.12 / (1.0 + 60.0 * radius * radius));
    vec3 world = vec3(dot(ellipse, axis), height, ellipse.y * axis.x - ellipse.x * axis.y);
    gl_Position = world_to_clip * vec4(world, 1.0);

    // A star smaller than two pixels would twinkle, so it is drawn at that size, but fainter.
    float pixels = size * (0.6 + 0.7 * seed.w * seed.w) * focal_length / gl_Position.w;
    gl_PointSize = clamp(pixels, 2.0, 64.0);
    float fade = min(pixels * pixels * 0.25, 1.0) * min(3.0 - 2.8 * radius, 1.0);

    // Young stars, blue and a few of them pink, light up as they pass through an arm.
    float in_arm = 0.5 + 0.5 * cos(2.0 * along + 1.2);
    vec3 young = fract(seed.z * 47.0) < 0.07 ? vec3(1.0, 0.35, 0.6) : vec3(0.35, 0.55, 1.0);
    young *= 0.3 + 1.1 * in_arm * in_arm;
    light = mix(vec3(1.0, 0.7, 0.38), young, smoothstep(0.05, 0.42, radius)) * brightness * fade;
}
