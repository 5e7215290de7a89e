// Attributes, from buffers in any format. With PLAIN_FLOATS, every array is of aligned floats.

#if PLAIN_FLOATS
uint read_component(VertexArray array, int element, int component) {
    return read_buffers((element >> 2) + component);
}
#else
uint read_component(VertexArray array, int element, int component) {
    if (array.bgra == 1 && (component & 1) == 0) component ^= 2;
    bool is_packed = array.type >= COMPONENT_TYPE_INT_2_10_10_10_REV;
    int address = element + (is_packed ? 0 : component * array.size);
    uint word = read_unaligned(address);

    if (array.type == COMPONENT_TYPE_FLOAT) return word;
    if (array.type == COMPONENT_TYPE_HALF_FLOAT) return half_to_float_bits(word);
    if (array.type == COMPONENT_TYPE_DOUBLE) {
        return double_to_float_bits(word, read_unaligned(address + 4));
    }

    int bits = is_packed ? (component == 3 ? 2 : 10) : 8 * array.size;
    uint at_top = word >> (is_packed ? 10 * component : 0) << (32 - bits);
    bool is_signed = array.is_signed == 1;
    uint integer = is_signed ? uint(int(at_top) >> (32 - bits)) : at_top >> (32 - bits);
    if (array.conversion == CONVERSION_INTEGER) return integer;

    float value = is_signed ? to_float(int(integer)) : to_float(integer);
    if (array.conversion == CONVERSION_NORMALIZE) {
        value = fmax(fdiv(value, to_float(0xFFFFFFFFu >> (32 - bits + array.is_signed))), -1.0);
    }
    return floatBitsToUint(value);
}
#endif

// `which` counts the locations that the program reads.
VertexArray load_attribute(Draw draw, int which) {
    return load_vertex_array(draw.arrays + which * VERTEX_ARRAY_SIZE);
}

uint fetch_attribute(
    Draw draw, VertexArray array, int vertex_id, int instance, int which, int component
) {
    if (array.components == 0) return read_records(draw.constants + which)[component];
    if (component >= array.components) {
        return component < 3 ? 0u : array.conversion == CONVERSION_INTEGER ? 1u : 0x3F800000u;
    }
    int index = array.divisor == 0 ? vertex_id : int(uint(instance) / uint(array.divisor));
    return read_component(array, array.address + index * array.stride, component);
}
