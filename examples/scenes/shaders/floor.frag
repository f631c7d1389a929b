#version 330 core
// Tiles in a pool of light.
uniform sampler2D tiles;
uniform vec3 dusk;
in vec2 uv, fromCentre;
out vec4 result;

void main() {
  float light = max(1.0 - dot(fromCentre, fromCentre), 0.0);
  result = vec4(mix(dusk, texture(tiles, uv).rgb, light * light * light), 1.0);
}
