// Texture look-ups and environments. TEXTURE_UNITS lists the units that are on, in order, each as
// UNIT(number, sampler type, whether it combines). UNIT_COUNT is one more than the last number.

#define UNIT(unit, type, combines) uniform type __texture##unit;
TEXTURE_UNITS
#undef UNIT

vec4 __look_up(sampler1D image, vec4 at) { return texture1DProj(image, at); }
vec4 __look_up(sampler2D image, vec4 at) { return texture2DProj(image, at); }
vec4 __look_up(sampler3D image, vec4 at) { return texture3DProj(image, at); }
vec4 __look_up(samplerCube image, vec4 at) { return textureCube(image, at.stp); }
vec4 __look_up(sampler2DRect image, vec4 at) { return texture2DRectProj(image, at); }
vec4 __look_up(sampler1DShadow image, vec4 at) { return shadow1DProj(image, at); }
vec4 __look_up(sampler2DShadow image, vec4 at) { return shadow2DProj(image, at); }
vec4 __look_up(sampler2DRectShadow image, vec4 at) { return shadow2DRectProj(image, at); }

// The classic modes. The host has chosen a function for colour and one for alpha, from the mode and
// the texture's base format.
uniform ivec2 __texture_functions[UNIT_COUNT];

vec4 __apply(ivec2 functions, vec4 previous, vec4 texel, vec4 constant) {
    ivec4 function = functions.xxxy;
    vec4 result = previous;
    result = mix(result, texel, equal(function, ivec4(ENV_REPLACE)));
    result = mix(result, previous * texel, equal(function, ivec4(ENV_MODULATE)));
    result = mix(result, mix(previous, texel, texel.a), equal(function, ivec4(ENV_DECAL)));
    result = mix(result, mix(previous, constant, texel), equal(function, ivec4(ENV_BLEND)));
    return mix(result, previous + texel, equal(function, ivec4(ENV_ADD)));
}

// GL_COMBINE. Each holds a function and then three arguments, as 4 × source + operand.
uniform ivec4 __color_combiners[UNIT_COUNT];
uniform ivec4 __alpha_combiners[UNIT_COUNT];
uniform vec2 __combiner_scales[UNIT_COUNT];

struct Sources {
    vec4 previous;
    vec4 primary;
    vec4 constant;
    vec4 texels[UNIT_COUNT];
};

vec4 __argument(int argument, Sources sources) {
    int source = argument >> 2, operand = argument & 3;
    vec4 value = sources.previous;
    if (source == SOURCE_PRIMARY_COLOR) value = sources.primary;
    if (source == SOURCE_CONSTANT) value = sources.constant;
#define UNIT(unit, type, combines) \
    if (source == SOURCE_TEXTURE0 + unit) value = sources.texels[unit];
    TEXTURE_UNITS
#undef UNIT
    if (operand == OPERAND_SRC_ALPHA || operand == OPERAND_ONE_MINUS_SRC_ALPHA) value = value.aaaa;
    bool inverts = operand == OPERAND_ONE_MINUS_SRC_COLOR || operand == OPERAND_ONE_MINUS_SRC_ALPHA;
    return inverts ? 1.0 - value : value;
}

vec4 __run_combiner(ivec4 combiner, Sources sources) {
    vec4 a = __argument(combiner[1], sources);
    vec4 b = __argument(combiner[2], sources);
    vec4 c = __argument(combiner[3], sources);
    int function = combiner[0];
    return function == COMBINE_REPLACE ? a
        : function == COMBINE_MODULATE ? a * b
        : function == COMBINE_ADD ? a + b
        : function == COMBINE_ADD_SIGNED ? a + b - 0.5
        : function == COMBINE_INTERPOLATE ? mix(b, a, c)
        : function == COMBINE_SUBTRACT ? a - b
        : vec4(4.0 * dot(a.rgb - 0.5, b.rgb - 0.5));
}

vec4 __combine(ivec4 for_color, ivec4 for_alpha, vec2 scales, Sources sources) {
    vec3 color = __run_combiner(for_color, sources).rgb;
    float alpha = __run_combiner(for_alpha, sources).a;
    return vec4(color, for_color[0] == COMBINE_DOT3_RGBA ? color.r : alpha) * scales.xxxy;
}

// Every unit is sampled first, because a combiner may read a later unit's texel.
vec4 __apply_textures(vec4 color) {
    Sources sources;
    sources.primary = color;
#define UNIT(unit, type, combines) \
    sources.texels[unit] = __look_up(__texture##unit, gl_TexCoord[unit]);
    TEXTURE_UNITS
#undef UNIT
#define UNIT(unit, type, combines) \
    sources.previous = color; \
    sources.constant = gl_TextureEnvColor[unit]; \
    color = combines \
        ? __combine( \
            __color_combiners[unit], __alpha_combiners[unit], __combiner_scales[unit], sources) \
        : __apply(__texture_functions[unit], color, sources.texels[unit], sources.constant); \
    color = bool(UNCLAMPED_FRAGMENTS) ? color : clamp(color, 0.0, 1.0);
    TEXTURE_UNITS
#undef UNIT
    return color;
}
