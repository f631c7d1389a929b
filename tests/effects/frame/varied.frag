#version 330 core
noperspective in vec4 a, b, c, d;
out vec4 result;

// 16 interpolations, and fewer other instructions.
void main() { result = a * b + c * d; }
