#version 330 core
uniform int lights;
in vec2 place;
out vec4 result;

// Turns by the golden angle, as a sunflower's seeds do.
const mat2 turn = mat2(-0.7374, 0.6755, -0.6755, -0.7374);

void main() {
  vec3 sum = vec3(0.0);
  vec2 heading = vec2(1.0, 0.0);
  float spacing = 1.0 / float(lights);
  for (int i = 0; i < lights; ++i) {
    float radius = 0.15 + spacing * float(i);
    vec2 away = place - radius * heading;
    sum += vec3(0.5 + 0.5 * heading, radius) / (0.002 + dot(away, away));
    heading = turn * heading;
  }
  result = vec4(sum * spacing * 0.1, 1.0);
}
