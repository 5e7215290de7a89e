// What a rectangle's image gives a fragment. For BITMAP, COLOR and DEPTH, the fragment stage of the
// moment calls __pixel_source. COPY is a whole program.

uniform sampler2D __pixels;

vec4 __texel() { return texelFetch(__pixels, __nearest(textureSize(__pixels, 0)), 0); }

#if defined(BITMAP)
// A texel holds 32 pixels of a row, from the low bit of red on.
void __pixel_source() {
    ivec2 pixel = ivec2(gl_FragCoord.xy - __placement.xy);
    vec4 bytes = texelFetch(__pixels, ivec2(pixel.x >> 5, pixel.y), 0);
    int bits = int(bytes[(pixel.x >> 3) & 3] * 255.0 + 0.5);
    if (((bits >> (pixel.x & 7)) & 1) == 0) discard;
}
#elif defined(COLOR)
void __pixel_source() { gl_Color = __texel(); }
#elif defined(DEPTH)
void __pixel_source() { gl_FragDepth = __texel().r; }
#elif defined(COPY)
uniform vec2 __scale_and_bias;
void __main() { gl_FragColor = __texel() * __scale_and_bias.x + __scale_and_bias.y; }
#endif
