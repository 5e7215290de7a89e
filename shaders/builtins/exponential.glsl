// Exponentials, logarithms and the hyperbolic functions, from exact operations in a fixed order.
// The polynomials are minimax fits of the relative error. A NaN argument fails every comparison,
// so it reaches the result by arithmetic.

float _infinity() { return intBitsToFloat(0x7F800000); }
float _not_a_number() { return intBitsToFloat(0x7FC00000); }

// Unlike clamp(), this keeps a NaN.
float _limit(float x, float low, float high) { return x < low ? low : x > high ? high : x; }

// 2^(n + f), for f in [0, 1] and a whole n in [-127, 128]. The two ends of n's range have the
// exponent fields of zero and infinity. The polynomial is exactly 1 at f = 0, and 2 at f = 1.
float _exp2_parts(float n, float f) {
    float p = 0.009673775 + f * (0.001248229 + f * 0.00021565972);
    p = 1.0 + f * (0.69314706 + f * (0.24022909 + f * (0.055486184 + f * p)));
    return p * intBitsToFloat((int(n) + 127) << 23);
}

float exp2(float x) {
    float limited = _limit(x, -127.0, 128.0);
    float n = floor(limited);
    return _exp2_parts(n, limited - n);
}

// e^x / 2^halvings. The first part of ln 2 has 15 bits, so its product with n is exact.
float _exp_halved(float x, float halvings) {
    float limited = _limit(x, -88.0, 89.0 + 0.7 * halvings);
    float n = floor(limited * 1.442695);
    float rest = (limited - n * 0.693145751953125) - n * 1.4286068e-6;
    return _exp2_parts(n - halvings, rest * 1.442695);
}

float exp(float x) { return _exp_halved(x, 0.0); }

// A positive x is 2^e * m, with m in [sqrt(1/2), sqrt(2)). This is e.
int _log_exponent(float x) { return (floatBitsToInt(x) - 0x3F3504F3) >> 23; }

// ln m.
float _log_mantissa(float x, int e) {
    float f = intBitsToFloat(floatBitsToInt(x) - (e << 23)) - 1.0;
    float p = -0.16570027 + f * (0.1491678 + f * (-0.1430991 + f * 0.08740542));
    p = -0.4999999 + f * (0.33333948 + f * (-0.25001785 + f * (0.19962156 + f * p)));
    return f + f * f * p;
}

// A logarithm of x, given its value for the case that x is positive and finite.
float _log_in_domain(float x, float value) {
    float outside = x == 0.0 ? -_infinity() : _not_a_number();
    float inside = x == _infinity() ? x : value;
    return x > 0.0 ? inside : outside;
}

float log2(float x) {
    int e = _log_exponent(x);
    return _log_in_domain(x, float(e) + _log_mantissa(x, e) * 1.442695);
}

float log(float x) {
    int e = _log_exponent(x);
    float small = _log_mantissa(x, e) + float(e) * 1.4286068e-6;
    return _log_in_domain(x, float(e) * 0.693145751953125 + small);
}

// GLSL leaves a negative x undefined. As in C, it has a power here if y is whole.
float pow(float x, float y) {
    float magnitude = exp2(y * log2(abs(x)));
    magnitude = (y == 0.0 || abs(x) == 1.0) ? 1.0 : magnitude;
    float of_negative = floor(y * 0.5) == y * 0.5 ? magnitude : -magnitude;
    of_negative = floor(y) == y ? of_negative : _not_a_number();
    return x < 0.0 ? of_negative : magnitude;
}

// Near zero, the exponential forms of sinh and tanh cancel, and a polynomial takes over.
float sinh(float x) {
    float z = x * x;
    float near = x + x * z * (0.16666718 + z * (0.008330223 + z * 0.00020376634));
    float half_exp = _exp_halved(abs(x), 1.0);
    float far = half_exp - 0.25 / half_exp;
    return z < 1.0 ? near : (x < 0.0 ? -far : far);
}

float cosh(float x) {
    float half_exp = _exp_halved(abs(x), 1.0);
    return half_exp + 0.25 / half_exp;
}

float tanh(float x) {
    float z = x * x;
    float p = -0.053743172 + z * (0.020649709 + z * -0.005716203);
    float near = x + x * z * (-0.33333284 + z * (0.13331486 + z * p));
    float far = 1.0 - 2.0 / (exp(2.0 * abs(x)) + 1.0);
    return z < 0.390625 ? near : (x < 0.0 ? -far : far);
}

// ln(1 + u). The second term restores what the rounding of 1 + u lost.
float _log_one_plus(float u) {
    float sum = 1.0 + u;
    float lost = (u - (sum - 1.0)) / sum;
    return log(sum) + (sum < 16777216.0 ? lost : 0.0);
}

// From 4096 up, asinh and acosh are ln x + ln 2 to within rounding, and x * x could overflow.
float asinh(float x) {
    float a = abs(x);
    bool large = a > 4096.0;
    float u = a + a * a / (1.0 + sqrt(1.0 + a * a));
    float magnitude = _log_one_plus(large ? a - 1.0 : u) + (large ? 0.6931472 : 0.0);
    return x < 0.0 ? -magnitude : magnitude;
}

float acosh(float x) {
    float t = x - 1.0;
    bool large = x > 4096.0;
    float u = t + sqrt(t * t + 2.0 * t);
    float value = _log_one_plus(large ? t : u) + (large ? 0.6931472 : 0.0);
    return x < 1.0 ? _not_a_number() : value;
}

float atanh(float x) {
    float a = abs(x);
    float magnitude = 0.5 * _log_one_plus(2.0 * a / (1.0 - a));
    return x < 0.0 ? -magnitude : magnitude;
}
