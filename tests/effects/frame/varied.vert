#version 330 core
in vec2 position;
noperspective out vec4 a, b, c, d;

void main() {
  gl_Position = vec4(position, 0.0, 1.0);
  a = position.xyxy;
  b = position.yxyx;
  c = position.xxyy;
  d = position.yyxx;
}
