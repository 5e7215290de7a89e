// A strip of four vertices around a rectangle of pixels. Every attribute is a constant of the draw,
// so a fragment gets the raster position's values exactly.

layout(location = 0) in vec4 __bounds;  // left, bottom, right and top, in clip coordinates
layout(location = 1) in vec4 __placement_in;
flat out vec4 __placement;

void __main() {
    float x = (gl_VertexID & 1) == 0 ? __bounds.x : __bounds.z;
    float y = (gl_VertexID & 2) == 0 ? __bounds.y : __bounds.w;
    gl_Position = vec4(x, y, 0.0, 1.0);
    __placement = __placement_in;

    gl_FrontColor = gl_Color;
    gl_FrontSecondaryColor = gl_SecondaryColor;
    gl_FogFragCoord = gl_FogCoord;
    gl_TexCoord[0] = gl_MultiTexCoord0;
    gl_TexCoord[1] = gl_MultiTexCoord1;
    gl_TexCoord[2] = gl_MultiTexCoord2;
    gl_TexCoord[3] = gl_MultiTexCoord3;
    gl_TexCoord[4] = gl_MultiTexCoord4;
    gl_TexCoord[5] = gl_MultiTexCoord5;
    gl_TexCoord[6] = gl_MultiTexCoord6;
    gl_TexCoord[7] = gl_MultiTexCoord7;
}
