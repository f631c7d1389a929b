#version 330 core
uniform vec2 size;  // of the image
in vec2 position;   // in pixels
in vec3 colour;
out vec3 tint;

void main() {
  gl_Position = vec4(2.0 * position / size - 1.0, 0.0, 1.0);
  tint = colour;
}
