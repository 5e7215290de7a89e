// Blending and logic ops.

// The colours that a factor can be made of.
struct Colors {
    vec4 source;
    vec4 second;
    vec4 destination;
    vec4 constant;
};

vec4 blend_factor(int factor, Colors colors) {
    int plain = factor & ~1;
    float saturated = fmin(colors.source.a, fsub(ONE, colors.destination.a));
    vec4 value = plain == BLEND_FACTOR_SRC_COLOR ? colors.source
        : plain == BLEND_FACTOR_SRC_ALPHA ? colors.source.aaaa
        : plain == BLEND_FACTOR_DST_COLOR ? colors.destination
        : plain == BLEND_FACTOR_DST_ALPHA ? colors.destination.aaaa
        : plain == BLEND_FACTOR_CONSTANT_COLOR ? colors.constant
        : plain == BLEND_FACTOR_CONSTANT_ALPHA ? colors.constant.aaaa
        : plain == BLEND_FACTOR_SRC_ALPHA_SATURATE ? vec4(vec3(saturated), ONE)
        : plain == BLEND_FACTOR_SRC1_COLOR ? colors.second
        : plain == BLEND_FACTOR_SRC1_ALPHA ? colors.second.aaaa
        : vec4(ZERO);
    return factor == plain ? value : fsub(vec4(ONE), value);
}

float blend_channel(
    int equation, float source, float destination, float source_factor, float destination_factor
) {
    float s = fmul(source, source_factor);
    float d = fmul(destination, destination_factor);
    return equation == BLEND_EQUATION_FUNC_ADD ? fadd(s, d)
        : equation == BLEND_EQUATION_FUNC_SUBTRACT ? fsub(s, d)
        : equation == BLEND_EQUATION_FUNC_REVERSE_SUBTRACT ? fsub(d, s)
        : equation == BLEND_EQUATION_MIN ? fmin(source, destination)
        : fmax(source, destination);
}

vec4 blend_factors(int rgb, int alpha, Colors colors) {
    return vec4(blend_factor(rgb, colors).rgb, blend_factor(alpha, colors).a);
}

vec4 blended(Blend blend, Colors colors) {
    vec4 source_factor = blend_factors(blend.source_rgb, blend.source_alpha, colors);
    vec4 destination_factor = blend_factors(blend.destination_rgb, blend.destination_alpha, colors);
    vec4 result;
    for (int i = 0; i < 4; i++) {
        int equation = i < 3 ? blend.equation_rgb : blend.equation_alpha;
        result[i] = blend_channel(
            equation,
            colors.source[i],
            colors.destination[i],
            source_factor[i],
            destination_factor[i]
        );
    }
    return result;
}

Colors normalised(Colors colors) {
    return Colors(
        saturate(colors.source),
        saturate(colors.second),
        colors.destination,
        saturate(colors.constant)
    );
}

// The op's number is its truth table, and a negative one leaves the source as it is.
uvec4 apply_logic_op(int op, uvec4 source, uvec4 destination) {
    uvec4 rows = uvec4(-(ivec4(op < 0 ? LOGIC_OP_COPY : op) >> ivec4(0, 1, 2, 3) & 1));
    return (source & destination & rows.x) | (source & ~destination & rows.y)
        | (~source & destination & rows.z) | (~source & ~destination & rows.w);
}
