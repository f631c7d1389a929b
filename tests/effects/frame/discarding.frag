#version 330 core
out vec4 result;

// Keeps all but the first 5 columns, so that some quads lose half of their pixels.
void main() {
  if (gl_FragCoord.x < 5.0) discard;
  result = vec4(1.0);
}
