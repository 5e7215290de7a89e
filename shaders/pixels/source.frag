// What a rectangle's image gives a fragment. For BITMAP, COLOR and DEPTH, the fragment stage of the
// moment calls __pixel_source. STENCIL and COPY are whole programs.

uniform sampler2D __pixels;
flat in vec4 __placement;  // the window position of the image's corner, and the zoom

#if defined(BITMAP)

// A texel holds 32 pixels of a row, from the low bit of red on.
void __pixel_source() {
    ivec2 pixel = ivec2(gl_FragCoord.xy - __placement.xy);
    vec4 bytes = texelFetch(__pixels, ivec2(pixel.x >> 5, pixel.y), 0);
    int bits = int(bytes[(pixel.x >> 3) & 3] * 255.0 + 0.5);
    if (((bits >> (pixel.x & 7)) & 1) == 0) discard;
}

#else

// A zoomed pixel owns its left and bottom edges, which under a negative zoom are its far ones.
float __index(float center, float corner, float zoom) {
    float along = (center - corner) / zoom;
    return zoom > 0.0 ? floor(along) : ceil(along) - 1.0;
}

// The quotient is rounded, so at the rectangle's edge it may be one too many.
vec4 __texel() {
    float column = __index(gl_FragCoord.x, __placement.x, __placement.z);
    float row = __index(gl_FragCoord.y, __placement.y, __placement.w);
    ivec2 last = textureSize(__pixels, 0) - 1;
    return texelFetch(__pixels, clamp(ivec2(column, row), ivec2(0), last), 0);
}

#endif

#if defined(COLOR)
void __pixel_source() { gl_Color = __texel(); }
#elif defined(DEPTH)
void __pixel_source() { gl_FragDepth = __texel().r; }
#elif defined(STENCIL)
void __main() { __stencil = int(__texel().r * 255.0 + 0.5); }
#elif defined(COPY)
uniform vec2 __scale_and_bias;
void __main() { gl_FragColor = __texel() * __scale_and_bias.x + __scale_and_bias.y; }
#endif
