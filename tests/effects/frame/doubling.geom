#version 330 core
layout(triangles) in;
layout(triangle_strip, max_vertices = 6) out;

void main() {
  for (int copy = 0; copy < 2; ++copy) {
    for (int corner = 0; corner < 3; ++corner) {
      gl_Position = gl_in[corner].gl_Position;
      EmitVertex();
    }
    EndPrimitive();
  }
}
