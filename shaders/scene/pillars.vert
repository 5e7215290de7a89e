layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 center;

uniform mat4 world_to_clip;
uniform float phase;

#ifdef LIT
uniform mat4 world_to_map;
uniform vec3 sun;

out vec3 in_map;
out vec3 ambient;
out vec3 direct;
#endif

void main() {
    float radius = length(center);
    float wave = 0.5 + 0.5 * sin(phase + 1.9 - 1.05 * radius + 0.12 * center.x);
    float height = 0.35 + wave * (3.3 - 0.36 * radius);
    vec3 world = vec3(center.x, 0.0, center.y) + position * vec3(1.0, height, 1.0);
    gl_Position = world_to_clip * vec4(world, 1.0);
#ifdef LIT
    // A look-up from just outside the surface keeps it from shadowing itself.
    in_map = (world_to_map * vec4(world + 0.06 * normal, 1.0)).xyz;
    float share = height / 3.4;
    vec3 paint = mix(vec3(0.03, 0.36, 0.5), vec3(0.95, 0.85, 0.7), smoothstep(0.05, 0.45, share));
    paint = mix(paint, vec3(1.0, 0.25, 0.1), smoothstep(0.4, 0.85, share));
    ambient = paint * vec3(0.13, 0.17, 0.3) * (0.15 + 0.6 * position.y + 0.35 * normal.y);
    direct = paint * vec3(1.25, 1.05, 0.85) * max(dot(normal, sun), 0.0);
#endif
}
