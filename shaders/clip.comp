// One thread for each primitive that set-up passed on. It fills the primitive's polygon slot with
// a clipped triangle or, under SHAPES, with the quad of a point or a line.

#include "queues.glsl"
#include "views.glsl"
#include "draws.glsl"
#include "projection.glsl"
#include "clip.glsl"
#include "assembly.glsl"
#include "facing.glsl"
#include "primitive.glsl"
#include "submit.glsl"

// The slot's extent so far, in subpixels.
ivec2 low = ivec2(MAX_COORDINATE);
ivec2 high = ivec2(-MAX_COORDINATE);

void store_polygon_vertex(int number, int i, ScreenVertex vertex, vec4 attributes) {
    store_screen_vertex(polygon_slot(number) + i, vertex);
    store_position(polygon_slot(number) + i, attributes);
    low = min(low, vertex.xy);
    high = max(high, vertex.xy);
}

// Gives the size of the polygon, or 0 for a triangle that needs no clipping.
int clip_triangle(
    int number, Assembly assembly, Viewport viewport, Raster raster, out Facing facing
) {
    ClipVertex polygon[POLYGON_SLOT];
    for (int i = 0; i < POLYGON_SLOT; i++) polygon[i] = corner_vertex(assembly.corners, min(i, 2));
    int size = clip_polygon(polygon, 3, viewport);

    ScreenVertex first = project(polygon[0].position, viewport);
    ScreenVertex previous = first, main_b = first, main_c = first;
    for (int i = 0; i < size; i++) {
        ScreenVertex vertex = project(polygon[i].position, viewport);
        store_polygon_vertex(number, i, vertex, vec4(polygon[i].weights, ZERO, ZERO));
        Wide largest = magnitude(signed_area(first, main_b, main_c));
        if (less(largest, magnitude(signed_area(first, previous, vertex)))) {
            main_b = previous;
            main_c = vertex;
        }
        previous = vertex;
    }
    facing = facing_of(first, main_b, main_c, raster);

    int flags = 0;
    for (int i = 0; i < 3; i++) flags |= load_screen_vertex(assembly.corners[i]).flags;
    return (flags & NEEDS_CLIPPING) == 0 ? 0 : size;
}

#if SHAPES
#include "points.glsl"
#include "lines.glsl"
#include "stipple.glsl"

float point_size(int vertex, Raster raster) {
    if (raster.program_point_size == 0) return raster.point_size;
    int slot = batch.point_size_slot;
    return slot < 0 ? ONE
                    : uintBitsToFloat(read_scratch(varying_address(vertex, slot >> 2))[slot & 3]);
}

// The point at corner `assembly.part`, or the line that starts there.
void submit_shape(int number, Assembly assembly, Facing facing, Viewport viewport, Raster raster) {
    int corner = assembly.part;
    int next = corner == 2 ? 0 : corner + 1;
    ScreenVertex start = load_screen_vertex(assembly.corners[corner]);
    ClipVertex a = corner_vertex(assembly.corners, corner);
    bool is_flagged = has_edge_flags(assembly.topology) && (start.flags & STARTS_HIDDEN_EDGE) != 0;
    if (is_flagged || (assembly.hidden_edges >> corner & 1) == 1) return;

    Quad quad;
    int steps = 0;
    if (facing.mode == POLYGON_MODE_POINT) {
        if ((start.flags & OUTSIDE_VIEW) != 0) return;
        quad = point_quad(
            start, a.weights, point_size(assembly.corners[corner], raster), raster.point_shape
        );
    } else {
        if ((start.flags & load_screen_vertex(assembly.corners[next]).flags & OUTSIDE_VIEW) != 0) {
            return;
        }
        if (!line_quad(a, corner_vertex(assembly.corners, next), viewport, raster, quad, steps)) {
            return;
        }
    }

    low = ivec2(MAX_COORDINATE);
    high = ivec2(-MAX_COORDINATE);
    for (int i = 0; i < 4; i++) {
        store_polygon_vertex(number, i, quad.vertices[i], quad.attributes[i]);
    }
    facing.is_clockwise = false;
    bool is_drawn = submit(number, assembly, facing, 4, low, high);
    if (batch.stipple >= 0) {
        uint word = work[batch.stipple + number];
        work[batch.stipple + number] =
            word | uint(steps) % stipple_period(word) | (is_drawn ? STIPPLE_IS_DRAWN : 0u);
    }
}
#endif

void run() {
    if (thread_index() >= int(work[CLIP_COUNT])) return;
    int number = int(read_work(batch.clip_queue + thread_index()));
    Assembly assembly = assemble(number);
    Viewport viewport = load_viewport(assembly.settings + VIEWPORT_AT);
    Raster raster = load_raster(assembly.settings + RASTER_AT);

    int mode = assembly.topology == TOPOLOGY_POINTS ? POLYGON_MODE_POINT : POLYGON_MODE_LINE;
    Facing facing = Facing(assembly.part == 0, false, true, mode, ZERO);
    int size = 0;
    if (is_polygonal(assembly.topology)) {
        size = clip_triangle(number, assembly, viewport, raster, facing);
    }
    if (!facing.is_drawn) return;

    if (facing.mode == POLYGON_MODE_FILL && assembly.part == 0) {
        submit(number, assembly, facing, size, low, high);
    }
#if SHAPES
    if (facing.mode != POLYGON_MODE_FILL) submit_shape(number, assembly, facing, viewport, raster);
#endif
}
