// The packing functions of GLSL ES 3.00. The first component takes the low 16 bits.

uint _join(uvec2 halves) { return (halves.x & 0xFFFFu) | halves.y << 16; }
uvec2 _split(uint word) { return uvec2(word & 0xFFFFu, word >> 16); }

// Rounds to the nearest half, and to the even one on a tie.
uint _to_half(float x) {
    uint bits = floatBitsToUint(x);
    uint magnitude = bits & 0x7FFFFFFFu;
    uint normal = (magnitude - 0x38000000u + 0xFFFu + (magnitude >> 13 & 1u)) >> 13;
    uint denormal = uint(roundEven(abs(x) * 16777216.0));
    uint finite = magnitude < 0x38800000u ? denormal : min(normal, 0x7C00u);
    return (isnan(x) ? 0x7E00u : finite) | (bits >> 16 & 0x8000u);
}

float _from_half(uint bits) {
    uint magnitude = bits & 0x7FFFu;
    float normal = uintBitsToFloat((magnitude << 13) + (magnitude < 0x7C00u ? 0x38000000u : 0x70000000u));
    float value = magnitude < 0x400u ? float(magnitude) / 16777216.0 : normal;
    return bits < 0x8000u ? value : -value;
}

uint packUnorm2x16(vec2 v) { return _join(uvec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0))); }
uint packSnorm2x16(vec2 v) { return _join(uvec2(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0)))); }
uint packHalf2x16(vec2 v) { return _join(uvec2(_to_half(v.x), _to_half(v.y))); }

vec2 unpackUnorm2x16(uint word) { return vec2(_split(word)) / 65535.0; }
vec2 unpackSnorm2x16(uint word) { return max(vec2(ivec2(_split(word) << 16) >> 16) / 32767.0, -1.0); }
vec2 unpackHalf2x16(uint word) { return vec2(_from_half(word & 0xFFFFu), _from_half(word >> 16)); }
