#version 330 core
// Slides each vertex along the light's rays to just above the floor.
uniform mat4 model, viewProjection;
uniform vec3 worldLightDirection;
in vec4 position;

void main() {
  vec3 world = (model * position).xyz;
  world -= worldLightDirection * (world.y - 0.01) / worldLightDirection.y;
  gl_Position = viewProjection * vec4(world, 1.0);
}
