#version 330 core
uniform mat4 model, modelViewProjection;
in vec4 position;
in vec2 texcoord;
out vec2 uv, fromCentre;

void main() {
  gl_Position = modelViewProjection * position;
  uv = texcoord;
  fromCentre = (model * position).xz / 13.0;
}
