// One thread for each primitive. An unclipped, filled triangle is set up here, and the rest wait
// for clip.comp.

#include "queues.glsl"
#include "views.glsl"
#include "draws.glsl"
#include "projection.glsl"
#include "assembly.glsl"
#include "facing.glsl"
#include "primitive.glsl"
#include "submit.glsl"
#include "stipple.glsl"

uint stipple_word(Assembly assembly, Raster raster) {
    bool is_joined =
        assembly.topology == TOPOLOGY_LINE_STRIP || assembly.topology == TOPOLOGY_LINE_LOOP;
    bool continues =
        is_joined && raster.stipple_period > 0 && (assembly.index > 0 || assembly.part > 0);
    return uint(raster.stipple_period) << STIPPLE_PERIOD_SHIFT
        | (continues ? STIPPLE_CONTINUES : 0u);
}

void run() {
    int number = thread_index();
    if (number >= batch.primitives) return;
    Assembly assembly = assemble(number);
    Raster raster = load_raster(assembly.settings + RASTER_AT);
#if SHAPES
    if (batch.stipple >= 0) work[batch.stipple + number] = stipple_word(assembly, raster);
#endif

    ScreenVertex a = load_screen_vertex(assembly.corners.x);
    ScreenVertex b = load_screen_vertex(assembly.corners.y);
    ScreenVertex c = load_screen_vertex(assembly.corners.z);
    int any_flags = a.flags | b.flags | c.flags;
    if ((any_flags & NOT_FINITE) != 0 || (a.flags & b.flags & c.flags & OUTSIDE_VIEW) != 0) return;

    bool is_filled = is_polygonal(assembly.topology) && raster.modes == ivec2(POLYGON_MODE_FILL);
    if (!is_filled || (any_flags & NEEDS_CLIPPING) != 0) {
        queue_for_clipping(number);
        return;
    }
    Facing facing = facing_of(a, b, c, raster);
    if (facing.is_drawn && assembly.part == 0) {
        submit(number, assembly, facing, 0, min(min(a.xy, b.xy), c.xy), max(max(a.xy, b.xy), c.xy));
    }
}
