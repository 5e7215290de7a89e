// What both raster paths need to shade a fragment. FOR_EACH_COLOR(X) expands to
// X(location, stored type, output type) for each colour image that the program writes.

#include "formats.glsl"
#include "views.glsl"
#include "projection.glsl"
#include "primitive.glsl"
#include "coverage.glsl"
#include "interpolation.glsl"
#include "depth_stencil.glsl"
#include "blend.glsl"
#include "tiles.glsl"

#define DECLARE_OUTPUT(location, stored, given) given color##location;

struct FragmentOutputs {
    FOR_EACH_COLOR(DECLARE_OUTPUT)
    float depth;
    int stencil;
    bool is_discarded;
};

#include "program"
