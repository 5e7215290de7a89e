// The arithmetic of docs/exactness.md, and the twin of glsim/glsl/arithmetic.py. No other file
// applies an operator to floats. The self-test sets FLUSH_BY_HAND, DIVIDE and SQUARE_ROOT.

// Host compilers fold constants by their own rules, even under `precise`. They cannot fold this.
float hidden(uint bits) { return uintBitsToFloat(bits ^ uint(batch.zero)); }
#define ZERO hidden(0u)
#define ONE hidden(0x3F800000u)
#define POWER_OF_TWO(n) hidden(uint(127 + (n)) << 23)

float load_float(uint bits) {
    return hidden((bits & 0x7F800000u) == 0u ? bits & 0x80000000u : bits);
}

vec4 load_floats(uvec4 bits) {
    return vec4(load_float(bits.x), load_float(bits.y), load_float(bits.z), load_float(bits.w));
}

bool is_nan(float x) { return (floatBitsToUint(x) & 0x7FFFFFFFu) > 0x7F800000u; }
bool is_finite(float x) { return (floatBitsToUint(x) & 0x7FFFFFFFu) < 0x7F800000u; }
uint float_bits(float x) { return is_nan(x) ? 0x7FC00000u : floatBitsToUint(x); }

uvec4 float_bits(vec4 x) {
    return uvec4(float_bits(x.x), float_bits(x.y), float_bits(x.z), float_bits(x.w));
}

#if FLUSH_BY_HAND
float flushed(float x) { return load_float(floatBitsToUint(x)); }
vec2 flushed(vec2 x) { return vec2(flushed(x.x), flushed(x.y)); }
vec3 flushed(vec3 x) { return vec3(flushed(x.xy), flushed(x.z)); }
vec4 flushed(vec4 x) { return vec4(flushed(x.xy), flushed(x.zw)); }
#else
#define flushed(x) (x)
#endif

#define ROUNDED_OPERATIONS(T) \
    T fadd(T a, T b) { precise T sum = a + b; return flushed(sum); } \
    T fsub(T a, T b) { precise T difference = a - b; return flushed(difference); } \
    T fmul(T a, T b) { precise T product = a * b; return flushed(product); }

ROUNDED_OPERATIONS(float)
ROUNDED_OPERATIONS(vec2)
ROUNDED_OPERATIONS(vec3)
ROUNDED_OPERATIONS(vec4)

float fneg(float x) { return uintBitsToFloat(floatBitsToUint(x) ^ 0x80000000u); }
float fabs(float x) { return uintBitsToFloat(floatBitsToUint(x) & 0x7FFFFFFFu); }
float ffloor(float x) { precise float whole = floor(x); return whole; }
float fround(float x) { precise float whole = roundEven(x); return whole; }

// Three candidates each for the two operations that GPUs only estimate.

float divide_native(float a, float b) { precise float quotient = a / b; return flushed(quotient); }
float square_root_native(float x) { precise float root = sqrt(x); return root; }

// With 53 bits, rounding twice gives the same as rounding once. The hidden bits keep the host
// compiler from narrowing the operation back to its own.
double widened(float x) {
    return packDouble2x32(unpackDouble2x32(double(x)) ^ uvec2(batch.zero, 0));
}

float divide_double(float a, float b) {
    precise double quotient = widened(a) / widened(b);
    return load_float(floatBitsToUint(float(quotient)));
}

float square_root_double(float x) { precise double root = sqrt(widened(x)); return float(root); }

// Between 2^-40 and 2^40, no step of the corrections below can overflow or underflow.
bool is_moderate(float x) { return bitfieldExtract(floatBitsToUint(x), 23, 8) - 87u < 80u; }

float divide_fma(float a, float b) {
    if (!is_moderate(a) || !is_moderate(b)) return divide_double(a, b);
    precise float estimate = 1.0 / b;
    precise float inverse = fma(estimate, fma(-b, estimate, 1.0), estimate);
    precise float rough = a * inverse;
    precise float quotient = fma(fma(-b, rough, a), inverse, rough);
    return quotient;
}

float square_root_fma(float x) {
    if (!is_moderate(x) || floatBitsToInt(x) < 0) return square_root_double(x);
    precise float inverse = inversesqrt(x);
    precise float rough = x * inverse;
    precise float root = fma(fma(-rough, rough, x), 0.5 * inverse, rough);
    return root;
}

#define fdiv DIVIDE
#define fsqrt SQUARE_ROOT

// Without `precise`, a compiler may turn a negated comparison round, which NaN would notice.
bool less(float a, float b) { precise bool result = a < b; return result; }
bool less_equal(float a, float b) { precise bool result = a <= b; return result; }
bool same(float a, float b) { precise bool result = a == b; return result; }

float fmin(float a, float b) { return mix(a, b, less(b, a)); }
float fmax(float a, float b) { return mix(a, b, less(a, b)); }

float limit(float x, float low, float high) {
    return mix(low, mix(high, x, less(x, high)), less(low, x));
}

float saturate(float x) { return limit(x, ZERO, 1.0); }
vec4 saturate(vec4 x) { return vec4(saturate(x.x), saturate(x.y), saturate(x.z), saturate(x.w)); }

float to_float(int n) { precise float x = float(n ^ batch.zero); return x; }
float to_float(uint n) { precise float x = float(n ^ uint(batch.zero)); return x; }

// The limits are the last floats that the types hold.
int to_int(float x) {
    int truncated = int(limit(x, -2147483648.0, 2147483520.0));
    return is_nan(x) ? 0 : less(2147483520.0, x) ? 0x7FFFFFFF : truncated;
}

uint to_uint(float x) {
    return less(4294967040.0, x) ? 0xFFFFFFFFu : uint(limit(x, ZERO, 4294967040.0));
}

// For a float that is known to fit.
int round_to_int(float x) { return int(fround(x)); }

uint quotient(uint a, uint b) { return b == 0u ? 0xFFFFFFFFu : a / max(b, 1u); }

int quotient(int a, int b) {
    int magnitude = int(quotient(uint(abs(a)), uint(abs(b))));
    return b != 0 && (a ^ b) < 0 ? -magnitude : magnitude;
}

uint remainder(uint a, uint b) { return a - quotient(a, b) * b; }
int remainder(int a, int b) { return a - quotient(a, b) * b; }

// A signed 64-bit integer.
struct Wide { int high; uint low; };

// a.x × b.y − a.y × b.x
Wide wide_cross(ivec2 a, ivec2 b) {
    ivec2 high, low;
    imulExtended(a, b.yx, high, low);
    uint borrow;
    uint difference = usubBorrow(uint(low.x), uint(low.y), borrow);
    return Wide(high.x - high.y - int(borrow), difference);
}

bool is_zero(Wide n) { return n.high == 0 && n.low == 0u; }
bool is_positive(Wide n) { return n.high >= 0 && !is_zero(n); }
bool less(Wide a, Wide b) { return a.high < b.high || (a.high == b.high && a.low < b.low); }

Wide magnitude(Wide n) {
    return n.high < 0 ? Wide(~n.high + int(n.low == 0u), ~n.low + 1u) : n;
}

// Nothing here needs more than 51 bits, so the upper part fits an int.
float to_float(Wide n) {
    int upper = (n.high << 8) | int(n.low >> 24);
    return fadd(fmul(to_float(upper), 16777216.0), to_float(int(n.low & 0xFFFFFFu)));
}
