// The common functions. S is any scalar type and T any type: see glsim/glsl/library.py.
// The functions that are one IR operation, such as floor() and sqrt(), have no body here.

float radians(float angle) { return angle * 0.017453292519943295; }
float degrees(float angle) { return angle * 57.29577951308232; }
float inversesqrt(float x) { return 1.0 / sqrt(x); }

// Where one argument is NaN, these give the other, as GPUs do: shaders rely on max(x, 0.0) to end a
// NaN. The second test folds away when y is a constant.
float min(float x, float y) { return x <= y || y != y ? x : y; }
float max(float x, float y) { return x >= y || y != y ? x : y; }
S min(S x, S y) { return y < x ? y : x; }
S max(S x, S y) { return x < y ? y : x; }
S clamp(S x, S low, S high) { return min(max(x, low), high); }

int abs(int x) { return x < 0 ? -x : x; }
S sign(S x) { return x > S(0) ? S(1) : x < S(0) ? S(-1) : S(0); }

float ceil(float x) { return -floor(-x); }
float trunc(float x) { return x < 0.0 ? ceil(x) : floor(x); }
float fract(float x) { return x - floor(x); }
float mod(float x, float y) { return x - y * floor(x / y); }

T modf(T x, out T whole) {
    whole = trunc(x);
    return mix(x - whole, T(0.0), isinf(x));
}

// This form is exact at both ends.
float mix(float x, float y, float a) { return x * (1.0 - a) + y * a; }
float mix(float x, float y, bool a) { return a ? y : x; }
float step(float edge, float x) { return x < edge ? 0.0 : 1.0; }

float smoothstep(float low, float high, float x) {
    float t = clamp((x - low) / (high - low), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

bool isnan(float x) { return x != x; }
bool isinf(float x) { return abs(x) > 3.4028235e38; }

bool any(T x) { return x != T(false); }
bool all(T x) { return x == T(true); }

float fwidth(float x) { return abs(dFdx(x)) + abs(dFdy(x)); }

// GLSL 4.40 defines the noise functions to be zero, and so do drivers for earlier versions.
float noise1(T x) { return 0.0; }
vec2 noise2(T x) { return vec2(0.0); }
vec3 noise3(T x) { return vec3(0.0); }
vec4 noise4(T x) { return vec4(0.0); }
