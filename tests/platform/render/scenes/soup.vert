#version 330 core
// Makes each vertex up from its number: `corners` in a row lie within `spread` of each other.
uniform int seed = 0, copy, corners = 3;
uniform float spread = 0.6, reach = 1.0;
out vec4 smoothColour;
noperspective out vec4 linearColour;
flat out vec4 flatColour;

vec4 random(int key) {
  uvec4 bits = uint(key) * 747796405u + uint(seed * 131 + copy) * 2891336453u + uvec4(1u, 77u, 991u, 5153u) * 2654435761u;
  bits = (bits ^ bits >> 15) * 2246822519u;
  bits = (bits ^ bits >> 13) * 3266489917u;
  return vec4(bits >> 22) / 1024.0;
}

void main() {
  vec4 own = random(gl_VertexID);
  vec3 place = (random(-1 - gl_VertexID / corners).xyz * 2.0 - 1.0) * reach + (own.xyz * 2.0 - 1.0) * spread;
  gl_Position = vec4(place, 1.0) * (0.5 + 2.0 * own.w);
  gl_PointSize = 1.0 + floor(own.x * 9.0);
  smoothColour = linearColour = flatColour = random(gl_VertexID + 100000);
}
