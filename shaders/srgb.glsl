// sRGB colours, by the tables of glsim/pipeline/srgb.py.

layout(std140, binding = 1) uniform Srgb {
    vec4 srgb_decoded[64];
    vec4 srgb_thresholds[64];
};

float decode_srgb(uint code) { return srgb_decoded[(code & 255u) >> 2][code & 3u]; }

uint encode_srgb(float linear) {
    uint code = 0u;
    for (int bit = 7; bit >= 0; bit--) {
        uint higher = code | 1u << bit;
        if (less_equal(srgb_thresholds[higher >> 2][higher & 3u], linear)) code = higher;
    }
    return code;
}

vec4 from_srgb8(uint word) {
    return vec4(
        decode_srgb(word), decode_srgb(word >> 8), decode_srgb(word >> 16), from_unorm8(word).a
    );
}

uint to_srgb8(vec4 color) {
    uint rgb = encode_srgb(color.r) | encode_srgb(color.g) << 8 | encode_srgb(color.b) << 16;
    return rgb | (to_unorm8(color) & 0xFF000000u);
}
