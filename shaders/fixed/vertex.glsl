// The vertex stage: fixed function or a user's main(), and then what follows either of them.
// The compiler drops whatever the fragment stage does not read.

#if FIXED_VERTEX
// COORDINATE_SETS names one of these two macros for each set of texture coordinates.
#define GIVEN(unit) gl_TexCoord[unit] = gl_TextureMatrix[unit] * gl_MultiTexCoord##unit;
#define GENERATED(unit) gl_TexCoord[unit] = gl_TextureMatrix[unit] * __generate( \
    __texgen_modes[unit], gl_MultiTexCoord##unit, PLANES(Object, unit), PLANES(Eye, unit), \
    eye, normal);

void __shade_vertex() {
    vec4 eye = gl_ModelViewMatrix * gl_Vertex;
    vec3 normal = __eye_normal();
    gl_Position = ftransform();
    gl_ClipVertex = eye;
#if LIGHTING
    __light_vertex(__cartesian(eye), normal);
#else
    gl_FrontColor = gl_Color;
    gl_FrontSecondaryColor = gl_SecondaryColor;
#endif
    COORDINATE_SETS
    // The fragment stage takes the magnitude: it is not linear where a polygon passes the eye.
    gl_FogFragCoord = bool(FOG_COORDINATE) ? gl_FogCoord : eye.z;
}
#else
void main();
void __shade_vertex() { main(); }
#endif

uniform vec4 __projected_clip_planes[gl_MaxClipPlanes];

// A shader that writes neither is clipped by its position. GLSL 1.30 compares that with the planes
// as they are. Earlier versions leave it open, and there the planes are projected, so that a shader
// with ftransform() is cut where fixed function is.
float __clip_distance(int plane) {
    if (__writes(gl_ClipDistance)) return gl_ClipDistance[plane];
    if (bool(FIXED_VERTEX) || __writes(gl_ClipVertex)) {
        return dot(gl_ClipPlane[plane], gl_ClipVertex);
    }
    if (bool(UNPROJECTED_PLANES)) return dot(gl_ClipPlane[plane], gl_Position);
    return dot(__projected_clip_planes[plane], gl_Position);
}

float __derived_point_size() {
    float size = gl_Point.size;
#if FIXED_VERTEX
    float distance = length(__cartesian(gl_ClipVertex));
    float rate =
        gl_Point.distanceLinearAttenuation + gl_Point.distanceQuadraticAttenuation * distance;
    size *= inversesqrt(gl_Point.distanceConstantAttenuation + rate * distance);
#endif
    return clamp(size, gl_Point.sizeMin, gl_Point.sizeMax);
}

out float __clip_distances[gl_MaxClipPlanes];
out float __point_diameter;
out float __point_fade;
flat out vec4 __flat_colors[4];

void __finish_vertex() {
#if CLAMP_COLORS
    gl_FrontColor = clamp(gl_FrontColor, 0.0, 1.0);
    gl_BackColor = clamp(gl_BackColor, 0.0, 1.0);
    gl_FrontSecondaryColor = clamp(gl_FrontSecondaryColor, 0.0, 1.0);
    gl_BackSecondaryColor = clamp(gl_BackSecondaryColor, 0.0, 1.0);
#endif
#if FLAT
    __flat_colors =
        vec4[](gl_FrontColor, gl_BackColor, gl_FrontSecondaryColor, gl_BackSecondaryColor);
#endif
#define PLANE(plane) __clip_distances[plane] = __clip_distance(plane);
    CLIP_PLANES
#if EDGE_FLAGS
    __edge_flag = __edge_flag_in != 0.0;
#endif
#if DERIVED_POINT_SIZE
    gl_PointSize = __derived_point_size();
#endif
#if POINT_FADE
    float shortfall = gl_PointSize / gl_Point.fadeThresholdSize;
    __point_fade = shortfall < 1.0 ? shortfall * shortfall : 1.0;
    gl_PointSize = max(gl_PointSize, gl_Point.fadeThresholdSize);
#endif
    float size = bool(DERIVED_POINT_SIZE | PROGRAM_POINT_SIZE) ? gl_PointSize : gl_Point.size;
    __point_diameter = clamp(size, 1.0, float(MAX_POINT_SIZE));
}

#if CAPTURED
// For the raster position, feedback and selection. state/fixed/raster.py reads the rows.
out vec4 __captured[CAPTURED];

void __capture_vertex() {
    __captured[ROW_FRONT] = gl_FrontColor;
    __captured[ROW_BACK] = bool(TWO_SIDED) ? gl_BackColor : gl_FrontColor;
    __captured[ROW_SECONDARY] = gl_FrontSecondaryColor;
    __captured[ROW_SCALARS] = vec4(gl_FogFragCoord, __edge_flag_in, 0.0, 0.0);
    for (int i = 0; i < gl_MaxClipPlanes; i++) {
        __captured[ROW_CLIP_DISTANCES + i / 4][i % 4] = __clip_distances[i];
    }
    for (int i = ROW_COORDINATES; i < CAPTURED; i++) {
        __captured[i] = gl_TexCoord[i - ROW_COORDINATES];
    }
}
#endif

void __main() {
    __shade_vertex();
    __finish_vertex();
#if CAPTURED
    __capture_vertex();
#endif
}
