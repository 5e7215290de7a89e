// From a fragment's colour to the stored one. A vec4 is stored as a uint in an 8-bit target and
// as a uvec4 in a float one. A uint goes to an integer target.

vec4 blend_factor(int factor, vec4 source, vec4 destination, vec4 constant) {
    int plain = factor & ~1;
    vec4 value = plain == BLEND_FACTOR_SRC_COLOR ? source
        : plain == BLEND_FACTOR_SRC_ALPHA ? source.aaaa
        : plain == BLEND_FACTOR_DST_COLOR ? destination
        : plain == BLEND_FACTOR_DST_ALPHA ? destination.aaaa
        : plain == BLEND_FACTOR_CONSTANT_COLOR ? constant
        : plain == BLEND_FACTOR_CONSTANT_ALPHA ? constant.aaaa
        : plain == BLEND_FACTOR_SRC_ALPHA_SATURATE ? vec4(vec3(fmin(source.a, fsub(ONE, destination.a))), ONE)
        : vec4(ZERO);
    return factor == plain ? value : fsub(vec4(ONE), value);
}

float blend_channel(int equation, float source, float destination, float source_factor, float destination_factor) {
    float s = fmul(source, source_factor);
    float d = fmul(destination, destination_factor);
    return equation == BLEND_EQUATION_FUNC_ADD ? fadd(s, d)
        : equation == BLEND_EQUATION_FUNC_SUBTRACT ? fsub(s, d)
        : equation == BLEND_EQUATION_FUNC_REVERSE_SUBTRACT ? fsub(d, s)
        : equation == BLEND_EQUATION_MIN ? fmin(source, destination)
        : fmax(source, destination);
}

vec4 blended(Blend blend, vec4 source, vec4 destination, vec4 constant) {
    vec4 source_factor = vec4(
        blend_factor(blend.source_rgb, source, destination, constant).rgb,
        blend_factor(blend.source_alpha, source, destination, constant).a
    );
    vec4 destination_factor = vec4(
        blend_factor(blend.destination_rgb, source, destination, constant).rgb,
        blend_factor(blend.destination_alpha, source, destination, constant).a
    );
    vec4 result;
    for (int i = 0; i < 4; i++) {
        int equation = i < 3 ? blend.equation_rgb : blend.equation_alpha;
        result[i] = blend_channel(equation, source[i], destination[i], source_factor[i], destination_factor[i]);
    }
    return result;
}

// The op's number is its truth table.
uint apply_logic_op(int op, uint source, uint destination) {
    uvec4 rows = uvec4(-(ivec4(op) >> ivec4(0, 1, 2, 3) & 1));
    return (source & destination & rows.x) | (source & ~destination & rows.y)
        | (~source & destination & rows.z) | (~source & ~destination & rows.w);
}

// `write_mask` has a byte for each channel.
uint masked(Blend blend, uint value, uint stored) {
    return stored ^ (stored ^ value) & uint(blend.write_mask);
}

uvec4 masked(Blend blend, uvec4 value, uvec4 stored) {
    return stored ^ (stored ^ value) & uvec4(ivec4(blend.write_mask) << ivec4(24, 16, 8, 0) >> 31);
}

uint write_opaque(Blend blend, vec4 color, uint stored) { return masked(blend, to_unorm8(color), stored); }
uvec4 write_opaque(Blend blend, vec4 color, uvec4 stored) { return masked(blend, float_bits(color), stored); }

uint write_color(Blend blend, vec4 color, uint stored) {
    if (blend.enabled == 1) color = blended(blend, saturate(color), from_unorm8(stored), saturate(blend.constant));
    return masked(blend, apply_logic_op(blend.logic_op, to_unorm8(color), stored), stored);
}

uvec4 write_color(Blend blend, vec4 color, uvec4 stored) {
    if (blend.enabled == 1) color = blended(blend, color, load_floats(stored), blend.constant);
    return write_opaque(blend, color, stored);
}

uint write_opaque(Blend blend, uint value, uint stored) { return (blend.write_mask & 1) == 1 ? value : stored; }
uint write_color(Blend blend, uint value, uint stored) { return write_opaque(blend, value, stored); }
