#version 330 core
out vec4 result;

void main() { result = vec4(0.2, 0.4, 0.8, 0.5); }
