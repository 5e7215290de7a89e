// What both raster paths need to shade a fragment. FOR_EACH_COLOR(X) expands to X(location, type)
// for each colour image that the program writes.

#include "formats.glsl"
#include "projection.glsl"
#include "primitive.glsl"
#include "coverage.glsl"
#include "interpolation.glsl"
#include "depth_stencil.glsl"
#include "blend.glsl"
#include "tiles.glsl"

#define DECLARE_OUTPUT(location, type) vec4 color##location;

struct FragmentOutputs {
    FOR_EACH_COLOR(DECLARE_OUTPUT)
    float depth;
    int stencil;
    bool is_discarded;
};

#include "program"
