// A batch makes its draws once in each of its views. Vertices, primitives, tiles and pixels are
// all numbered view by view.

int view_of_primitive(int number) { return int(uint(number) / uint(batch.view_primitives)); }
int pixel_number(ivec2 pixel, int view) {
    return (view * batch.height + pixel.y) * batch.width + pixel.x;
}

Draw draw_in_view(int number, int view) {
    Draw draw = load_draw(number * DRAW_SIZE);
    draw.uniforms += view * batch.uniform_rows;
    return draw;
}
