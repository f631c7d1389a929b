#version 330 core
uniform mat4 modelViewProjection;
in vec4 position;
#ifdef LIT
uniform mat3 normalMatrix;
in vec3 normal;
out vec3 viewNormal;
#endif
#ifdef TEXTURED
in vec2 texcoord;
out vec2 uv;
#endif
#ifdef COLOURED
in vec4 colour;
out vec4 tint;
#endif
#ifdef POINTS
uniform float pointSize;
#endif

void main() {
  gl_Position = modelViewProjection * position;
#ifdef LIT
  viewNormal = normalMatrix * normal;
#endif
#ifdef TEXTURED
  uv = texcoord;
#endif
#ifdef COLOURED
  tint = colour;
#endif
#ifdef POINTS
  gl_PointSize = pointSize;
#endif
}
