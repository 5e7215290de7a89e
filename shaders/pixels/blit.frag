// Moves an image into a buffer. One macro says what the buffer holds, and one how the image is read.

#if defined(INTEGERS)
#define TEXEL ivec4
#define SAMPLER(target) isampler##target
#else
#define TEXEL vec4
#define SAMPLER(target) sampler##target
#endif

#if defined(NEAREST)
uniform SAMPLER(2D) __pixels;
TEXEL __read() { return texelFetch(__pixels, __nearest(textureSize(__pixels, 0)), 0); }

#elif defined(LINEAR)
uniform sampler2DRect __pixels;
vec4 __read() { return texture(__pixels, __position()); }

#elif defined(ONE_SAMPLE)
uniform SAMPLER(2DMS) __pixels;
uniform int __sample;
TEXEL __read() { return texelFetch(__pixels, __nearest(textureSize(__pixels)), __sample); }

#elif defined(MEAN)
uniform sampler2DMS __pixels;

// Scaling comes first, so that no sum overflows. Four equal samples give their own value.
vec4 __read() {
    ivec2 at = __nearest(textureSize(__pixels));
    return (texelFetch(__pixels, at, 0) * 0.25 + texelFetch(__pixels, at, 1) * 0.25)
        + (texelFetch(__pixels, at, 2) * 0.25 + texelFetch(__pixels, at, 3) * 0.25);
}
#endif

#if defined(DEPTHS)
void __main() { gl_FragDepth = __read().r; }
#elif defined(STENCILS)
void __main() { __stencil = int(__read().r * 255.0 + 0.5); }
#else
out TEXEL __result;
uniform sampler2DMS __depths;

void __main() {
    __result = __read();
#if defined(WITH_DEPTH)
    gl_FragDepth = texelFetch(__depths, __nearest(textureSize(__depths)), 0).r;
#endif
}
#endif
