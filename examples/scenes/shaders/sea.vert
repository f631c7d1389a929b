#version 330 core
uniform mat4 modelViewProjection;
uniform int waves;
in vec2 position;
out vec3 tint;

// Turns by the golden angle, so that no two waves run the same way.
const mat2 turn = mat2(-0.7374, 0.6755, -0.6755, -0.7374);

void main() {
  float height = 0.0;
  vec2 slope = vec2(0.0);
  vec2 heading = vec2(1.0, 0.0);
  for (int i = 0; i < waves; ++i) {
    float frequency = 4.0 + 0.5 * float(i);
    float phase = frequency * dot(heading, position) + float(i);
    float size = 0.5 / (frequency * frequency);
    height += size * sin(phase);
    slope += size * frequency * cos(phase) * heading;
    heading = turn * heading;
  }
  float light = max(dot(normalize(vec3(-slope, 1.0)), vec3(-0.48, -0.36, 0.8)), 0.0);
  tint = mix(vec3(0.0, 0.1, 0.3), vec3(0.4, 0.8, 0.95), light * light);
  gl_Position = modelViewProjection * vec4(position, height, 1.0);
}
