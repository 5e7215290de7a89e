// The lighting equation. Which lights are on, their kinds and colour material are all data.

uniform int __light_count;
uniform int __enabled_lights[gl_MaxLights];
uniform bool __local_viewer;
uniform int __tracked_materials;  // a bit for each property that follows the colour

#if MATERIAL_ARRAYS
#define MATERIALS vec4[](__material_in0, __material_in1, __material_in2, __material_in3, \
    __material_in4, __material_in5, __material_in6, __material_in7, __material_in8, __material_in9)
#else
uniform vec4 __materials[2 * MATERIAL_BACK];
#define MATERIALS __materials
#endif

vec4 __material(int property) {
    return (__tracked_materials >> property & 1) != 0 ? gl_Color : MATERIALS[property];
}

float __shininess(int face) { return MATERIALS[face + MATERIAL_SHININESS].x; }

// The light that reaches one face, before the material takes its share.
struct Irradiance {
    vec3 ambient;
    vec3 diffuse;
    vec3 specular;
};

// What is left of a light after distance and its spot cone.
float __strength(gl_LightSourceParameters light, vec3 to_light, float distance) {
    float strength = 1.0;
    if (light.position.w != 0.0) {
        float rate = light.linearAttenuation + light.quadraticAttenuation * distance;
        strength = 1.0 / (light.constantAttenuation + rate * distance);
    }
    if (light.spotCosCutoff >= 0.0) {
        float cosine = -dot(to_light, __unit(light.spotDirection));
        strength *= cosine >= light.spotCosCutoff ? pow(abs(cosine), light.spotExponent) : 0.0;
    }
    return strength;
}

void __add_light(
    inout Irradiance sum, gl_LightSourceParameters light, float strength,
    float facing, float highlight, float shininess
) {
    sum.ambient += strength * light.ambient.rgb;
    if (facing > 0.0) {
        sum.diffuse += strength * facing * light.diffuse.rgb;
        sum.specular += strength * pow(max(highlight, 0.0), shininess) * light.specular.rgb;
    }
}

void __reflect_light(Irradiance sum, int face, out vec4 primary, out vec4 secondary) {
    vec4 diffuse = __material(face + MATERIAL_DIFFUSE);
    vec3 specular = sum.specular * __material(face + MATERIAL_SPECULAR).rgb;
    vec3 color = __material(face + MATERIAL_EMISSION).rgb
        + sum.ambient * __material(face + MATERIAL_AMBIENT).rgb
        + sum.diffuse * diffuse.rgb;
#if SEPARATE_SPECULAR
    primary = vec4(color, diffuse.a);
    secondary = vec4(specular, 1.0);
#else
    primary = vec4(color + specular, diffuse.a);
    secondary = vec4(0.0, 0.0, 0.0, 1.0);
#endif
}

// The compiler drops the back face's half unless lighting is two-sided.
void __light_vertex(vec3 point, vec3 normal) {
    Irradiance front = Irradiance(gl_LightModel.ambient.rgb, vec3(0.0), vec3(0.0));
    Irradiance back = front;
    vec3 to_viewer = __local_viewer ? -__unit(point) : vec3(0.0, 0.0, 1.0);
    for (int i = 0; i < __light_count; i++) {
        gl_LightSourceParameters light = gl_LightSource[__enabled_lights[i]];
        vec3 offset = __cartesian(light.position) - (light.position.w == 0.0 ? vec3(0.0) : point);
        vec3 to_light = __unit(offset);
        float strength = __strength(light, to_light, length(offset));
        float facing = dot(normal, to_light);
        float highlight = dot(normal, __unit(to_light + to_viewer));
        __add_light(front, light, strength, facing, highlight, __shininess(MATERIAL_FRONT));
        __add_light(back, light, strength, -facing, -highlight, __shininess(MATERIAL_BACK));
    }
    __reflect_light(front, MATERIAL_FRONT, gl_FrontColor, gl_FrontSecondaryColor);
    __reflect_light(back, MATERIAL_BACK, gl_BackColor, gl_BackSecondaryColor);
}
