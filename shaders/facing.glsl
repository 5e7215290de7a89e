// What a triangle's main piece decides for all of it.

struct Facing {
    bool is_drawn;
    bool is_clockwise;
    bool is_front;
    int mode;
    float offset;
};

Wide signed_area(ScreenVertex a, ScreenVertex b, ScreenVertex c) {
    return wide_cross(b.xy - a.xy, c.xy - a.xy);
}

float polygon_offset(ScreenVertex a, ScreenVertex b, ScreenVertex c, Raster raster) {
    ivec2 ab = b.xy - a.xy;
    ivec2 ac = c.xy - a.xy;
    vec2 by_b = fmul(vec2(fsub(b.z, a.z)), vec2(to_float(ac.y), to_float(ac.x)));
    vec2 by_c = fmul(vec2(fsub(c.z, a.z)), vec2(to_float(ab.y), to_float(ab.x)));
    float inverse_area = fdiv(ONE, to_float(magnitude(signed_area(a, b, c))));
    vec2 slopes = fmul(fsub(by_b, by_c), vec2(inverse_area));
    float steepest = fmul(fmax(fabs(slopes.x), fabs(slopes.y)), 256.0);
    float deepest = limit(fmax(fmax(a.z, b.z), c.z), POWER_OF_TWO(-100), ONE);
    float scale = batch.float_depth == 1 ? hidden(floatBitsToUint(deepest) & 0x7F800000u) : ONE;
    float unit = fmul(POWER_OF_TWO(-23), scale);
    return fadd(fmul(steepest, raster.offset_factor), fmul(raster.offset_units, unit));
}

Facing facing_of(ScreenVertex a, ScreenVertex b, ScreenVertex c, Raster raster) {
    Wide area = signed_area(a, b, c);
    bool is_clockwise = area.high < 0;
    bool is_front = is_clockwise == (raster.front_is_clockwise == 1);
    bool is_culled = (raster.cull & (is_front ? FACES_FRONT : FACES_BACK)) != 0;
    int mode = raster.modes[is_front ? 0 : 1];
    float offset = (raster.offset_modes >> mode & 1) == 1 ? polygon_offset(a, b, c, raster) : ZERO;
    return Facing(!is_zero(area) && !is_culled, is_clockwise, is_front, mode, offset);
}
