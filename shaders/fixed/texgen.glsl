// Generated texture coordinates. The modes are data.

uniform ivec4 __texgen_modes[gl_MaxTextureCoords];

// The planes of S, T, R and Q are the columns of each matrix.
vec4 __generate(
    ivec4 modes, vec4 given, mat4 object_planes, mat4 eye_planes, vec4 eye, vec3 normal
) {
    vec3 reflection = reflect(__unit(eye.xyz), normal);
    vec2 sphere = __unit(reflection + vec3(0.0, 0.0, 1.0)).xy * 0.5 + 0.5;
    vec4 result = given;
    result = mix(result, gl_Vertex * object_planes, equal(modes, ivec4(TEXGEN_OBJECT_LINEAR)));
    result = mix(result, eye * eye_planes, equal(modes, ivec4(TEXGEN_EYE_LINEAR)));
    result.st = mix(result.st, sphere, equal(modes.st, ivec2(TEXGEN_SPHERE_MAP)));
    result.stp = mix(result.stp, reflection, equal(modes.stp, ivec3(TEXGEN_REFLECTION_MAP)));
    result.stp = mix(result.stp, normal, equal(modes.stp, ivec3(TEXGEN_NORMAL_MAP)));
    return result;
}

#define PLANES(space, unit) mat4(gl_##space##PlaneS[unit], gl_##space##PlaneT[unit], \
    gl_##space##PlaneR[unit], gl_##space##PlaneQ[unit])
