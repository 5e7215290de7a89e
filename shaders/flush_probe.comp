// Whether the device itself flushes a denormal product.

void run() {
    precise float product = POWER_OF_TWO(-126) * POWER_OF_TWO(-1);
    if (thread_index() == 0) results[0] = floatBitsToUint(product);
}
