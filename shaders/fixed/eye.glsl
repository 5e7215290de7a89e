// Eye coordinates. Names start with two underscores so that they cannot clash with a user's.

uniform int __normal_mode;

// A zero vector stays zero.
vec3 __unit(vec3 v) {
    float square = dot(v, v);
    return square > 0.0 ? v * inversesqrt(square) : v;
}

// The normal matrix is derived here because that costs a GPU nothing, and Python a microsecond for
// each draw. A matrix that flattens the model has no inverse, but its cofactors still turn normals.
vec3 __eye_normal() {
    mat3 m = mat3(gl_ModelViewMatrix);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    float volume = dot(m[0], cofactors[0]);
    mat3 normal_matrix = cofactors * (volume == 0.0 ? 1.0 : 1.0 / volume);
    vec3 normal = normal_matrix * gl_Normal;
    vec3 measure = __normal_mode == NORMAL_NORMALIZE ? normal : normal_matrix[2];
    float square = dot(measure, measure);
    return __normal_mode != NORMAL_KEEP && square > 0.0 ? normal * inversesqrt(square) : normal;
}

vec3 __cartesian(vec4 point) {
    return point.w == 0.0 ? point.xyz : point.xyz * (1.0 / point.w);
}
