// A line as a parallelogram or, when it is smooth, a rectangle.

struct Stroke {
    bool is_drawn;
    ivec2 left;  // from the centre line to the left side, in subpixels
    vec2 s;  // at the two ends
    float t;  // on the left side
    int steps;
};

float to_pixels(int subpixels) { return fmul(to_float(subpixels), 1.0 / 256.0); }
int first_centre_from(int subpixels) { return subpixels + 127 >> 8; }

// An end within a pixel's diamond slides to its centre. The fill rule then includes the start and
// leaves out the finish, which is the diamond-exit rule. The major axis is x.
ivec2 slide(ivec2 end, float slope, int direction) {
    ivec2 from_centre = (end & 255) - 128;
    bool in_diamond = abs(from_centre.x) + abs(from_centre.y) < 128;
    int by = (in_diamond ? -from_centre.x : 0) + int(direction < 0);
    return end + ivec2(by, round_to_int(fmul(to_float(by), slope)));
}

Stroke aliased_stroke(inout ivec2 start, inout ivec2 finish, float width) {
    bool is_steep = abs(finish.x - start.x) < abs(finish.y - start.y);
    ivec2 a = is_steep ? start.yx : start;
    ivec2 b = is_steep ? finish.yx : finish;
    int direction = sign(b.x - a.x);
    float slope = fdiv(to_float(b.y - a.y), to_float(b.x - a.x));
    a = slide(a, slope, direction);
    b = slide(b, slope, direction);
    start = is_steep ? a.yx : a;
    finish = is_steep ? b.yx : b;

    int pixels = round_to_int(width);
    int first_centre = (first_centre_from(a.x) - int(direction < 0)) * 256 + 128;
    ivec2 along = direction * (ivec2(a.x, b.x) - first_centre) + 128;
    return Stroke(
        direction * (b.x - a.x) > 0,
        128 * pixels * direction * (is_steep ? ivec2(-1, 0) : ivec2(0, 1)),
        vec2(to_pixels(along.x), to_pixels(along.y)),
        fmul(to_float(pixels), 0.5),
        abs(first_centre_from(b.x) - first_centre_from(a.x))
    );
}

Stroke smooth_stroke(ivec2 start, ivec2 finish, float width, float margin) {
    vec2 delta = vec2(to_float(finish.x - start.x), to_float(finish.y - start.y));
    vec2 squares = fmul(delta, delta);
    float subpixels = fsqrt(fadd(squares.x, squares.y));
    float half_width = fadd(fmul(width, 0.5), margin);
    vec2 left = fmul(vec2(fneg(delta.y), delta.x), vec2(fdiv(fmul(half_width, 256.0), subpixels)));
    float pixels = fmul(subpixels, 1.0 / 256.0);
    return Stroke(
        true,
        ivec2(round_to_int(left.x), round_to_int(left.y)),
        vec2(ZERO, pixels),
        half_width,
        round_to_int(pixels)
    );
}

// False if the line is dropped.
bool line_quad(
    ClipVertex a, ClipVertex b, Viewport viewport, Raster raster, out Quad quad, out int steps
) {
    bool is_left = clip_line(a, b, viewport);
    ScreenVertex start = project(a.position, viewport);
    ScreenVertex finish = project(b.position, viewport);
    if (!is_left || start.xy == finish.xy) return false;

    Stroke stroke;
    if (raster.smooth_lines == 1) {
        stroke =
            smooth_stroke(start.xy, finish.xy, limit_size(raster.line_width), raster.line_margin);
    } else {
        stroke = aliased_stroke(start.xy, finish.xy, limit_size(raster.line_width));
    }
    for (int i = 0; i < 4; i++) {
        bool at_finish = i == 1 || i == 2;
        bool on_left = i >= 2;
        quad.vertices[i] = moved(at_finish ? finish : start, on_left ? stroke.left : -stroke.left);
        quad.attributes[i] = vec4(
            at_finish ? b.weights : a.weights,
            stroke.s[int(at_finish)],
            on_left ? stroke.t : fneg(stroke.t)
        );
    }
    steps = stroke.steps;
    return stroke.is_drawn;
}
