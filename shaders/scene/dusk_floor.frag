in vec3 from_eye;

uniform vec3 eye;
uniform sampler2D tiles;
uniform vec4 shadows[6];  // each has a centre in x and z, a squared radius, and a strength

out vec4 fragment;

void main() {
    vec2 place = eye.xz + from_eye.xz;
    vec3 tile = texture(tiles, vec2(place.x + place.y, place.x - place.y) * 0.5, -0.5).rgb;

    // A pool of light, less a soft blot under each object. The blots share one division.
    float light = 9.0;
    float divisor = 9.0 + dot(place, place) * 0.5;
    for (int i = 0; i < 6; i++) {
        vec2 away = place - shadows[i].xy;
        float spread = dot(away, away) / shadows[i].z + 1.0;
        light *= 1.0 - shadows[i].w / (spread * spread);
    }

    vec3 direction = normalize(from_eye);
    float grazing = 1.0 + direction.y;
    grazing *= grazing;
    grazing *= grazing;
    float polish = 0.06 + 0.8 * grazing * grazing * grazing;

    // A floor is no perfect mirror: it draws the sun out into a streak.
    float aside = direction.x * SUN.z - direction.z * SUN.x;
    float streak = direction.z < 0.0 ? 1.0 / (1.0 + 1100.0 * aside * aside) : 0.0;
    vec3 mirrored = sky(direction) + streak * streak * vec3(2.2, 0.75, 0.16);

    vec3 matt = tile * tile * (0.05 + light / divisor);
    fragment = vec4(display(mix(matt, mirrored, polish * (0.75 + tile.g))), 1.0);
}
