// The circular functions and their inverses, from exact operations in a fixed order.
// The polynomials are minimax fits of the relative error. A NaN argument fails every comparison,
// so it reaches the result by arithmetic.

float _quarter_turns(float x) { return roundEven(x * 0.63661975); }

// x - n * pi/2. The first three parts of pi/2 have 8 bits each, so their products are exact for
// |n| < 2^16, or |x| < 102,943. Beyond that the error is about an ulp of x, and the limits keep
// the polynomials within [-1, 1]. clamp() would lose a NaN.
float _remaining_angle(float x, float n) {
    float r = (x - n * 1.5703125) - n * 0.000484466552734375;
    r = (r + n * 6.407499313354492e-7) - n * 9.920936e-10;
    return r < -1.0 ? -1.0 : r > 1.0 ? 1.0 : r;
}

// These two are fitted on [-0.8, 0.8], since a large x can round to the farther quarter turn.
float _sin_near_zero(float r) {
    float z = r * r;
    return r + r * z * (-0.16666654 + z * (0.008332098 + z * -0.00019506023));
}

float _cos_near_zero(float r) {
    float z = r * r;
    return 1.0 + z * (-0.5 + z * (0.04166664 + z * (-0.001388713 + z * 2.441208e-5)));
}

// sin(r + quarter_turns * pi/2).
float _sin_turned(float r, int quarter_turns) {
    float sine = _sin_near_zero(r);
    float cosine = _cos_near_zero(r);
    float value = (quarter_turns & 1) == 0 ? sine : cosine;
    return (quarter_turns & 2) == 0 ? value : -value;
}

float sin(float x) {
    float n = _quarter_turns(x);
    return _sin_turned(_remaining_angle(x, n), int(n));
}

float cos(float x) {
    float n = _quarter_turns(x);
    return _sin_turned(_remaining_angle(x, n), int(n) + 1);
}

float tan(float x) {
    float n = _quarter_turns(x);
    float r = _remaining_angle(x, n);
    float sine = _sin_near_zero(r);
    float cosine = _cos_near_zero(r);
    bool even = (int(n) & 1) == 0;
    return (even ? sine : -cosine) / (even ? cosine : sine);
}

// asin x for |x| <= 1/2. For a larger one, asin sqrt((1 - |x|) / 2), which is half of acos |x|.
float _folded_asin(float x) {
    bool folded = abs(x) > 0.5;
    float z = folded ? 0.5 - 0.5 * abs(x) : x * x;
    float root = sqrt(z);
    float s = folded ? root : x;
    float p = 0.04547604 + z * (0.024152093 + z * 0.042211797);
    return s + s * z * (0.16666754 + z * (0.07495252 + z * p));
}

float asin(float x) {
    float angle = _folded_asin(x);
    float unfolded = 1.5707964 - (2.0 * angle + 4.371139e-8);
    return abs(x) > 0.5 ? (x < 0.0 ? -unfolded : unfolded) : angle;
}

float acos(float x) {
    float angle = _folded_asin(x);
    float unfolded = x < 0.0 ? 3.1415927 - 2.0 * angle : 2.0 * angle;
    return abs(x) > 0.5 ? unfolded : 1.5707964 - angle;
}

// GLSL leaves atan(0, 0) undefined. It is 0 here.
float atan(float y, float x) {
    float rise = abs(y);
    float run = abs(x);
    bool steep = rise > run;
    float t = (steep ? run : rise) / (steep ? rise : run);
    t = rise == run ? (rise == 0.0 ? 0.0 : 1.0) : t;  // 0 / 0, and infinity / infinity
    float z = t * t;
    float p = -0.075519934 + z * (0.043209426 + z * (-0.01636652 + z * 0.0029203598));
    p = -0.33333153 + z * (0.19993769 + z * (-0.14211024 + z * (0.10665893 + z * p)));
    float angle = t + t * z * p;
    angle = steep ? 1.5707964 - angle : angle;
    angle = x < 0.0 ? 3.1415927 - angle : angle;
    return y < 0.0 ? -angle : angle;
}

float atan(float y_over_x) { return atan(y_over_x, 1.0); }
