// One thread for each vertex of each instance of each draw.

#include "formats.glsl"
#include "views.glsl"
#include "draws.glsl"
#include "vertex_fetch.glsl"
#include "projection.glsl"
#include "clip.glsl"

struct VertexOutputs {
    vec4 position;
    bool edge_flag;
};

#include "program"

void run() {
    int vertex = thread_index();
    if (vertex >= batch.vertices) return;
    int view = int(uint(vertex) / uint(batch.view_vertices));
    int in_view = vertex - view * batch.view_vertices;
    Draw draw = draw_in_view(find_draw(in_view, BY_VERTEX), view);
    Span span = load_span(draw.span);
    uint within = uint(in_view - draw.first_vertex);
    int instance = span.first_instance + int(within / uint(span.slots));
    int vertex_id = vertex_id_of(span, int(within % uint(span.slots)));

    VertexOutputs outputs = shade_vertex(draw, vertex, vertex_id, instance);

    Viewport viewport = load_viewport(draw.settings + VIEWPORT_AT);
    ScreenVertex screen = project(outputs.position, viewport);
    screen.flags = clip_flags(outputs.position, viewport);
    if (!outputs.edge_flag) screen.flags |= STARTS_HIDDEN_EDGE;
    store_screen_vertex(vertex, screen);
    store_position(vertex, outputs.position);
}
