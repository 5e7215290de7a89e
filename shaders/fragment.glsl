// What both raster paths need to shade a fragment. For each colour image that the program writes,
// FOR_EACH_COLOR(X) expands to X(location, layout, stored type, the type that the shader gives).

#include "formats.glsl"
#include "views.glsl"
#include "projection.glsl"
#include "primitive.glsl"
#include "coverage.glsl"
#include "interpolation.glsl"
#include "depth_stencil.glsl"
#include "blend.glsl"
#include "color.glsl"
#include "tiles.glsl"

#define DECLARE_OUTPUT(location, format, stored, given) given color##location;

struct FragmentOutputs {
    FOR_EACH_COLOR(DECLARE_OUTPUT)
    vec4 second;  // for dual-source blending
    float alpha;  // for alpha to coverage
    bool has_depth;
    float depth;
    int stencil;  // negative unless the shader gives a reference
    bool is_discarded;
};

#include "program"

// A loop over the samples whose bits are set, short enough to be unrolled.
#define FOR_SAMPLES(i, samples) for (int i = 0; i < SAMPLES; i++) if ((samples >> i & 1) == 1)
