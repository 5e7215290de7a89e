// The fragment stage: fixed function or a user's main(), with what comes before and after either.
// A discard rules out the fastest raster path, so each one is behind an #if.

uniform int __fog_mode;

float __fog_factor(float distance) {
    float thickness = gl_Fog.density * distance;
    float factor = __fog_mode == FOG_LINEAR
        ? (gl_Fog.end - distance) * gl_Fog.scale
        : exp(-(__fog_mode == FOG_EXP2 ? thickness * thickness : thickness));
    return clamp(factor, 0.0, 1.0);
}

#if FIXED_FRAGMENT
void __shade_fragment() {
    vec4 color = gl_Color;
#if UNIT_COUNT
    color = __apply_textures(color);
#endif
#if COLOR_SUM
    color.rgb += gl_SecondaryColor.rgb;
    if (!bool(UNCLAMPED_FRAGMENTS)) color.rgb = min(color.rgb, 1.0);
#endif
#if FOG
    color.rgb = mix(gl_Fog.color.rgb, color.rgb, __fog_factor(gl_FogFragCoord));
#endif
    gl_FragColor = color;
}
#else
void main();
void __shade_fragment() { main(); }
#endif

flat in vec4 __flat_colors[4];

void __prepare_inputs() {
    bool back = bool(TWO_SIDED) && !gl_FrontFacing;
#if FLAT
    gl_Color = back ? __flat_colors[1] : __flat_colors[0];
    gl_SecondaryColor = back ? __flat_colors[3] : __flat_colors[2];
#elif TWO_SIDED
    gl_Color = back ? gl_BackColor : gl_FrontColor;
    gl_SecondaryColor = back ? gl_BackSecondaryColor : gl_FrontSecondaryColor;
#endif
#if FIXED_VERTEX && !FOG_COORDINATE
    gl_FogFragCoord = abs(gl_FogFragCoord);
#endif
#define SPRITE(unit) \
    if (__has_effect(EFFECT_SPRITE)) gl_TexCoord[unit] = vec4(gl_PointCoord, 0.0, 1.0);
    SPRITE_COORDINATES
}

uniform int __alpha_compare;  // bits 0, 1 and 2 pass on less, equal and greater
uniform float __alpha_reference;

// Both sides have the precision of the colour buffer, so that GL_EQUAL can pass.
bool __passes_alpha_test(float alpha) {
    vec2 sides = vec2(alpha, __alpha_reference);
    if (!bool(UNCLAMPED_FRAGMENTS)) sides = clamp(sides, 0.0, 1.0);
    if (!bool(FLOAT_ALPHA_TEST)) sides = roundEven(sides * 255.0);
    return (__alpha_compare & (sides[0] < sides[1] ? 1 : sides[0] == sides[1] ? 2 : 4)) != 0;
}

in float __clip_distances[gl_MaxClipPlanes];
in float __point_fade;

void __pixel_source();  // of glBitmap and glDrawPixels

void __main() {
#define PLANE(plane) if (__clip_distances[plane] < 0.0) discard;
    CLIP_PLANES
    __prepare_inputs();
#if PIXEL_SOURCE
    __pixel_source();
#endif
    __shade_fragment();
#if CLAMP_OUTPUTS
    for (int i = 0; i < gl_MaxDrawBuffers; i++) __color[i] = clamp(__color[i], 0.0, 1.0);
#endif
#if (FRONT_EFFECTS | BACK_EFFECTS) & ~EFFECT_SPRITE
    float coverage = __coverage();
    if (coverage == 0.0) discard;
    for (int i = 0; i < gl_MaxDrawBuffers; i++) __color[i].a *= coverage;
#endif
#if POINT_FADE
    for (int i = 0; i < gl_MaxDrawBuffers; i++) __color[i].a *= __point_fade;
#endif
#if ALPHA_TEST
    if (!__passes_alpha_test(__color[0].a)) discard;
#endif
}
