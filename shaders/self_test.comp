// Each exact operation on one row of three operands. CHECKS(X) expands to X(column, expression).

#define STORE(column, expression) results[row * COLUMNS + column] = expression;

void run() {
    int row = thread_index();
    if (row >= ROWS) return;
    uvec3 bits = uvec3(operands[3 * row], operands[3 * row + 1], operands[3 * row + 2]);
    float a = load_float(bits.x), b = load_float(bits.y), c = load_float(bits.z);
    CHECKS(STORE)
}
