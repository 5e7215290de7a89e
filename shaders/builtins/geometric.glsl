// The geometric functions. Each sum runs from its first term to its last.

float dot(float a, float b) { return a * b; }
float dot(vec2 a, vec2 b) { return a.x * b.x + a.y * b.y; }
float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
float dot(vec4 a, vec4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

float length(float x) { return abs(x); }
float length(T x) { return sqrt(dot(x, x)); }
float distance(T a, T b) { return length(a - b); }

float normalize(float x) { return sign(x); }
T normalize(T x) { return x * inversesqrt(dot(x, x)); }

vec3 cross(vec3 a, vec3 b) { return a.yzx * b.zxy - b.yzx * a.zxy; }

T faceforward(T normal, T incident, T reference) {
    return dot(reference, incident) < 0.0 ? normal : -normal;
}

T reflect(T incident, T normal) { return incident - 2.0 * dot(normal, incident) * normal; }

T refract(T incident, T normal, float eta) {
    float cosine = dot(normal, incident);
    float k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    T bent = eta * incident - (eta * cosine + sqrt(k)) * normal;
    return k < 0.0 ? T(0.0) : bent;
}
