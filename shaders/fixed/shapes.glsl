// Stipples and smooth edges. docs/exactness.md defines the shape coordinates, `__shape`.

uniform uint __polygon_stipple[32];  // bit x of row y
uniform int __line_pattern;
uniform int __line_factor;
uniform float __line_width;
in float __point_diameter;

// Polygon modes can give the two faces different effects.
bool __has_effect(int effect) {
    bool front = (FRONT_EFFECTS & effect) != 0, back = (BACK_EFFECTS & effect) != 0;
    return front == back ? front : front == gl_FrontFacing;
}

// How much of its pixel a fragment covers. A smooth edge fades over one pixel.
float __coverage() {
    float coverage = 1.0;
    if (__has_effect(EFFECT_POLYGON_STIPPLE)) {
        ivec2 pixel = ivec2(gl_FragCoord.xy) & 31;
        coverage *= float(__polygon_stipple[pixel.y] >> pixel.x & 1u);
    }
    if (__has_effect(EFFECT_LINE_STIPPLE)) {
        coverage *= float(__line_pattern >> (int(__shape.s) / __line_factor & 15) & 1);
    }
    if (__has_effect(EFFECT_SMOOTH_LINE)) {
        float width = clamp(__line_width, 1.0, float(MAX_POINT_SIZE));
        coverage *= clamp(width * 0.5 + 0.5 - abs(__shape.t), 0.0, 1.0);
    }
    if (__has_effect(EFFECT_SMOOTH_POINT)) {
        coverage *= clamp(__point_diameter * 0.5 + 0.5 - length(__shape), 0.0, 1.0);
    }
    return coverage;
}
