#version 330 core
uniform int style = 0;
in vec4 smoothColour;
noperspective in vec4 linearColour;
flat in vec4 flatColour;
out vec4 result;

void main() {
  switch (style) {
    case 0: result = smoothColour; break;
    case 1: result = linearColour; break;
    case 2: result = flatColour; break;
    case 3: result = vec4(gl_FragCoord.z, gl_FragCoord.w / 2.0, gl_FrontFacing, 1.0); break;
    case 4: result = vec4(fract(gl_FragCoord.xy / 16.0), flatColour.ba); break;
    default: result = vec4(0.5 + 8.0 * dFdx(linearColour.r), 0.5 + 8.0 * dFdy(linearColour.r), 0.0, 1.0);
  }
}
