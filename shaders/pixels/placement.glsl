// Where a fragment lies in a rectangle's image.

flat in vec4 __placement;  // the window position of the image's corner, and the zoom

// In texels from the image's corner.
vec2 __position() { return (gl_FragCoord.xy - __placement.xy) / __placement.zw; }

// A zoomed pixel owns its left and bottom edges, which under a negative zoom are its far ones.
float __index(float along, float zoom) { return zoom > 0.0 ? floor(along) : ceil(along) - 1.0; }

// The quotient is rounded, so at the rectangle's edge it may be one too many.
ivec2 __nearest(ivec2 size) {
    vec2 along = __position();
    ivec2 texel = ivec2(__index(along.x, __placement.z), __index(along.y, __placement.w));
    return clamp(texel, ivec2(0), size - 1);
}
