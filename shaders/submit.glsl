// The last step of set-up: drop a primitive whose extent holds no sample, or pass it on.

// False if it is dropped. `low` and `high` are in subpixels.
bool submit(int number, Assembly assembly, Facing facing, int polygon_size, ivec2 low, ivec2 high) {
    ivec4 allowed = load_viewport(assembly.settings + VIEWPORT_AT).bounds;
    ivec4 bounds = pixels_within(low, high, allowed);
    if (any(greaterThan(bounds.xy, bounds.zw))) return false;

    store_primitive(Primitive(
        number,
        primitive_id(assembly),
        assembly.draw,
        assembly.corners,
        provoking_corner(assembly, load_raster(assembly.settings + RASTER_AT)),
        polygon_size,
        facing.is_clockwise,
        facing.is_front,
        facing.offset,
        bounds
    ));
    ivec4 cells = cells_of(bounds);
    queue_for_walking(number, (cells.z - cells.x + 1) * (cells.w - cells.y + 1));
    return true;
}
