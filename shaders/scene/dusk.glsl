// The light of the demo scene. Everything in it shows this sky, directly or by reflection.
const vec3 SUN = vec3(0.28, 0.028, -0.95959);

// The radiance from a unit direction. Below the horizon, the sky is mirrored.
vec3 sky(vec3 direction) {
    float height = abs(direction.y);
    float from_sun = 1.0 - dot(vec3(direction.x, height, direction.z), SUN);
    float haze = 1.0 / (1.0 + height * (3.0 + 130.0 * height));
    float glow = 1.0 / (1.0 + 30.0 * from_sun);
    float halo = 1.0 / (1.0 + 500.0 * from_sun);
    return vec3(0.002, 0.01, 0.05)
        + haze * vec3(0.05, 0.07, 0.26)
        + haze * haze * (vec3(0.6, 0.04, -0.08) + glow * vec3(1.9, 0.5, -0.12))
        + halo * vec3(1.3, 0.5, 0.12);
}

// Compresses highlights. The square root stands in for the sRGB curve.
vec3 display(vec3 radiance) {
    return sqrt(radiance / (0.6 + 0.8 * radiance));
}
