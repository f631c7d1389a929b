#version 330 core
uniform float scale, x, z, zStep, tilt, copy;
in vec2 position;

void main() {
  gl_Position = vec4(position * scale + vec2(x, 0.0), z + copy * zStep + tilt * position.x, 1.0);
}
