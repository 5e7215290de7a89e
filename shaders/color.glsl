// From a fragment's colour to the stored one. The overloads of `write_color` are told apart by the
// type that the shader gives and the type that is stored. `format` is a constant layout.

// What one location's write needs. On the visibility path, nothing is blended.
struct Write {
    Blend blend;
    int format;
    bool is_blended;
    bvec4 channels;
    vec4 second;
    bool has_alpha_one;
};

Write begin_write(int settings, int location, int format, vec4 second, bool can_blend) {
    Blend blend = load_blend(settings + BLEND_AT);
    if (!can_blend) blend.logic_op = -1;
    return Write(
        blend,
        format,
        can_blend && (blend.enabled >> location & 1) == 1,
        bvec4(ivec4(blend.write_masks >> 4 * location) & ivec4(1, 2, 4, 8)),
        second,
        SAMPLES > 1 && load_multisample(settings + MULTISAMPLE_AT).alpha_to_one == 1
    );
}

Colors colors_of(Write write, vec4 color, vec4 destination) {
    bvec4 is_one = bvec4(false, false, false, write.has_alpha_one);
    return Colors(
        mix(color, vec4(ONE), is_one),
        mix(write.second, vec4(ONE), is_one),
        destination,
        write.blend.constant
    );
}

uvec4 masked(Write write, uvec4 value, uvec4 stored) {
    return stored ^ ((stored ^ value) & uvec4(-ivec4(write.channels)));
}

// UNORM8 and SRGB8
uint write_color(Write write, vec4 color, uint stored) {
    Colors colors = colors_of(write, color, from_unorm8(stored));
#if HAS_SRGB_TARGET
    bool is_encoded = write.format == LAYOUT_SRGB8 && write.blend.srgb == 1;
    if (is_encoded) colors.destination = from_srgb8(stored);
#endif
    color = write.is_blended ? blended(write.blend, normalised(colors)) : colors.source;
    uint word = apply_logic_op(write.blend.logic_op, uvec4(to_unorm8(color)), uvec4(stored)).x;
#if HAS_SRGB_TARGET
    if (is_encoded) word = to_srgb8(color);
#endif
    uvec4 bytes = uvec4(write.channels) * uvec4(0xFFu, 0xFF00u, 0xFF0000u, 0xFF000000u);
    return stored ^ ((stored ^ word) & (bytes.r | bytes.g | bytes.b | bytes.a));
}

// The nearest float with a half's exponents and this many bits of fraction.
float round_fraction(float x, int bits) {
    uint dropped = (1u << 23 - bits) - 1u;
    uint word = floatBitsToUint(x);
    float normal = hidden((word + (dropped >> 1) + (word >> 23 - bits & 1u)) & ~dropped);
    float denormal = fmul(fround(fmul(x, POWER_OF_TWO(14 + bits))), POWER_OF_TWO(-14 - bits));
    return !is_finite(x) ? x : less(fabs(x), POWER_OF_TWO(-14)) ? denormal : normal;
}

float to_half(float x) {
    float rounded = round_fraction(x, 10);
    return less(65504.0, fabs(rounded)) ? hidden((floatBitsToUint(x) & 0x80000000u) | 0x7F800000u)
                                        : rounded;
}

float to_unsigned_float(float x, int bits) {
    float largest = hidden(0x47800000u - (1u << 23 - bits));
    return less_equal(x, ZERO) ? ZERO : is_finite(x) ? fmin(round_fraction(x, bits), largest) : x;
}

// The layouts of four floats
uvec4 write_color(Write write, vec4 color, uvec4 stored) {
    Colors colors = colors_of(write, color, load_floats(stored));
    bool is_normalised = write.format == LAYOUT_UNORM16 || write.format == LAYOUT_UNORM10_2;
    if (is_normalised) colors = normalised(colors);
    color = write.is_blended ? blended(write.blend, colors) : colors.source;

    if (is_normalised) {
        uvec4 largest = write.format == LAYOUT_UNORM16 ? uvec4(65535) : uvec4(1023, 1023, 1023, 3);
        uvec4 codes = to_codes(color, largest);
        codes = apply_logic_op(write.blend.logic_op, codes, to_codes(colors.destination, largest))
            & largest;
        for (int i = 0; i < 4; i++) color[i] = fdiv(to_float(codes[i]), to_float(largest[i]));
    } else if (write.format == LAYOUT_FLOAT16) {
        for (int i = 0; i < 4; i++) color[i] = to_half(color[i]);
    } else if (write.format == LAYOUT_FLOAT11_11_10) {
        for (int i = 0; i < 3; i++) color[i] = to_unsigned_float(color[i], i < 2 ? 6 : 5);
    }
    return masked(write, float_bits(color), stored);
}

// The layouts of four integers
uvec4 write_color(Write write, uvec4 value, uvec4 stored) {
    bool is_signed = write.format == LAYOUT_INT8 || write.format == LAYOUT_INT16;
    ivec4 bits = write.format == LAYOUT_INT32 ? ivec4(32)
        : write.format == LAYOUT_UINT10_2 ? ivec4(10, 10, 10, 2)
        : write.format == LAYOUT_INT8 || write.format == LAYOUT_UINT8 ? ivec4(8)
        : ivec4(16);
    ivec4 spare = 32 - bits;
    uvec4 largest = uvec4(0xFFFFFFFFu) >> spare + int(is_signed);
    value = is_signed ? uvec4(clamp(ivec4(value), ~ivec4(largest), ivec4(largest)))
                      : min(value, largest);
    value = apply_logic_op(write.blend.logic_op, value, stored) << spare;
    return masked(write, is_signed ? uvec4(ivec4(value) >> spare) : value >> spare, stored);
}

// UINT
uint write_color(Write write, uvec4 value, uint stored) {
    return write.channels.r ? value.r : stored;
}
