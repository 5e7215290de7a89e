// The matrix functions. Loops in built-in functions are always unrolled.

M outerProduct(C column, R row) {
    M product;
    for (int c = 0; c < row.length(); c++) product[c] = column * row[c];
    return product;
}

M transpose(N m) {
    M result;
    for (int c = 0; c < result.length(); c++) {
        for (int r = 0; r < m.length(); r++) result[c][r] = m[r][c];
    }
    return result;
}

// Row i of an adjugate is orthogonal to every column of the matrix but the i-th, with which its
// dot product is the determinant. These give the rows, as the columns of their result.
mat2 _cofactors(mat2 m) { return mat2(m[1].y, -m[1].x, -m[0].y, m[0].x); }
mat3 _cofactors(mat3 m) { return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); }

// The cross product of four dimensions, expanded by the 2×2 minors of b and c.
vec4 _cross(vec4 a, vec4 b, vec4 c) {
    vec3 inner = cross(b.xyz, c.xyz);
    vec3 outer = b.xyz * c.w - c.xyz * b.w;
    return vec4(cross(a.xyz, outer) + inner * a.w, -dot(a.xyz, inner));
}

mat4 _cofactors(mat4 m) {
    return mat4(
        _cross(m[1], m[2], m[3]), -_cross(m[0], m[2], m[3]),
        _cross(m[3], m[0], m[1]), -_cross(m[2], m[0], m[1]));
}

float determinant(M m) { return dot(m[0], _cofactors(m)[0]); }
M inverse(M m) { return transpose(_cofactors(m)) * (1.0 / determinant(m)); }
