// Lowers a pair of words of the visibility buffer at once, where the device has 64-bit atomics.

layout(std430, binding = WIDE_BINDING) buffer wide_block { uint64_t wide_pairs[]; };

void lower_pair(int address, uint low, uint high) {
    atomicMin(wide_pairs[address], uint64_t(high) << 32 | uint64_t(low));
}
