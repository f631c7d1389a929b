#version 330 core
uniform sampler2D picture;
uniform vec2 viewportSize;
out vec4 result;

// Each pixel has a texel of its own.
void main() { result = texture(picture, gl_FragCoord.xy / viewportSize); }
