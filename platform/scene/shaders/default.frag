#version 330 core
uniform vec4 baseColour;
#ifdef LIT
uniform vec3 lightDirection, lightColour, ambientColour;
uniform float gloss;
in vec3 viewNormal;
#endif
#ifdef TEXTURED
uniform sampler2D baseTexture;
in vec2 uv;
#endif
#ifdef COLOURED
in vec4 tint;
#endif
#ifdef MASKED
uniform float alphaCutoff;
#endif
out vec4 result;

void main() {
  vec4 surface = baseColour;
#ifdef TEXTURED
  surface *= texture(baseTexture, uv);
#endif
#ifdef COLOURED
  surface *= tint;
#endif
#ifdef MASKED
  if (surface.a < alphaCutoff) discard;
#endif
#ifdef LIT
  vec3 n = normalize(viewNormal);
#ifdef TWO_SIDED
  if (!gl_FrontFacing) n = -n;
#endif
  float facing = dot(n, lightDirection);
  // The light's reflection towards a distant viewer.
  float shine = pow(max(2.0 * facing * n.z - lightDirection.z, 0.0), 24.0);
  // Ambient light is strongest from the front, so that the unlit side keeps its shape.
  vec3 light = ambientColour * (0.7 + 0.3 * n.z) + lightColour * max(facing, 0.0);
  surface.rgb = surface.rgb * light + gloss * shine;
#endif
  result = surface;
}
