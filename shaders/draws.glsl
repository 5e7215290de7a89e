// From a thread's number to its draw, and from a place in the draw to a vertex.

const int BY_PRIMITIVE = 0;
const int BY_VERTEX = 1;

// The last draw whose first primitive or vertex is not after `number`.
int find_draw(int number, int by) {
    int found = 0;
    int step = batch.search_step;
    do {
        int probe = min(found + step, batch.draws - 1);
        Draw draw = load_draw(probe * DRAW_SIZE);
        if ((by == BY_VERTEX ? draw.first_vertex : draw.first_primitive) <= number) found = probe;
        step >>= 1;
    } while (step > 0);
    return found;
}

// The four bytes at any address. The heap has a spare word at its end.
uint read_unaligned(int address) {
    int shift = (address & 3) * 8;
    uint low = read_buffers(address >> 2);
    uint high = read_buffers((address >> 2) + 1);
    return shift == 0 ? low : low >> shift | high << (32 - shift);
}

int read_index(Span span, int position) {
    uint bytes = read_unaligned(span.indices + position * span.index_size);
    return span.index_size == 0 ? position : int(bytes & 0xFFFFFFFFu >> (32 - 8 * span.index_size));
}

// A span shades either a range of indices or a range of positions, from `span.shift`. In a range
// of positions, slot 0 is always position 0, which fans and loops come back to.
int slot_of(Span span, int position) {
    if (span.by_index == 1) return read_index(span, position) - span.shift;
    return position == 0 ? 0 : position - span.shift;
}

int vertex_id_of(Span span, int slot) {
    if (span.by_index == 1) return span.first + span.shift + slot;
    return span.first + read_index(span, slot == 0 ? 0 : slot + span.shift);
}
