#version 330 core
layout(triangles) in;
layout(triangle_strip, max_vertices = 9) out;
uniform mat4 projection;
uniform vec3 lightDirection;
uniform float height;
out vec3 tint;

void emit(vec3 place, vec3 colour) {
  gl_Position = projection * vec4(place, 1.0);
  tint = colour;
  EmitVertex();
}

void side(vec3 a, vec3 b, vec3 tip) {
  float light = 0.3 + 0.7 * max(dot(normalize(cross(b - a, tip - a)), lightDirection), 0.0);
  emit(a, light * vec3(0.5, 0.15, 0.6));
  emit(b, light * vec3(0.5, 0.15, 0.6));
  emit(tip, light * vec3(1.0, 0.8, 0.3));
  EndPrimitive();
}

void main() {
  vec3 a = gl_in[0].gl_Position.xyz;
  vec3 b = gl_in[1].gl_Position.xyz;
  vec3 c = gl_in[2].gl_Position.xyz;
  vec3 tip = (a + b + c) / 3.0 + height * normalize(cross(b - a, c - a));
  side(a, b, tip);
  side(b, c, tip);
  side(c, a, tip);
}
