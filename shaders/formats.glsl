// Conversions between floats and the ways that they are stored.

vec4 from_unorm8(uint word) {
    ivec4 bytes = ivec4(uvec4(word) >> uvec4(0, 8, 16, 24)) & 0xFF;
    const uint ONE_OVER_255 = 0x3B808081u;
    return fmul(vec4(bytes), vec4(uintBitsToFloat(ONE_OVER_255)));
}

// The integers of a normalised format.
uvec4 to_codes(vec4 color, uvec4 largest) {
    vec4 scaled = fmul(saturate(color), vec4(largest));
    uvec4 codes;
    for (int i = 0; i < 4; i++) codes[i] = uint(round_to_int(scaled[i]));
    return codes;
}

uint to_unorm8(vec4 color) {
    uvec4 bytes = to_codes(color, uvec4(255));
    return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

float from_depth24(uint word) { return fdiv(to_float(int(word & 0xFFFFFFu)), hidden(0x4B7FFFFFu)); }

// Floats from +0 to 1 are in the order of their bits, so both kinds of depth compare as integers.
uint stored_depth(float depth) {
    depth = saturate(depth);
    return batch.float_depth == 1 ? floatBitsToUint(depth)
                                  : uint(round_to_int(fmul(depth, 16777215.0)));
}

// A denormal half is a normal float, which unpackHalf2x16 may flush all the same.
uint half_to_float_bits(uint bits) {
    uint size = bits & 0x7FFFu;
    if (size > 0x7C00u) return 0x7FC00000u;
    uint normal = (size << 13) + (size == 0x7C00u ? 0x70000000u : 0x38000000u);
    uint denormal = floatBitsToUint(fmul(to_float(size), 1.0 / 16777216.0));
    return (bits & 0x8000u) << 16 | (size < 0x400u ? denormal : normal);
}

// A carry out of the fraction moves on into the exponent, as far as infinity.
uint double_to_float_bits(uint low, uint high) {
    int exponent = int(bitfieldExtract(high, 20, 11)) - (1023 - 127);
    uint truncated = uint(exponent) << 23 | (high & 0xFFFFFu) << 3 | low >> 29;
    uint rounded = truncated + uint((low & 0x1FFFFFFFu) + (truncated & 1u) > 0x10000000u);
    bool is_tiny = exponent < 0 || (exponent == 0 && rounded < 0x800000u);
    if ((high & 0x7FFFFFFFu) + uint(low != 0u) > 0x7FF00000u) return 0x7FC00000u;
    return (high & 0x80000000u) | (is_tiny ? 0u : exponent >= 255 ? 0x7F800000u : rounded);
}

#include "srgb.glsl"
