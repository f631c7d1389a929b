// SPIR-V comes only from glslang, so it is reached as users reach it: through GLSL. An input is a
// vertex shader, a fragment shader and perhaps a geometry shader, with an @ between them.
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "io/input_file.hpp"
#include "tests/fuzz/target.hpp"
#include "toolchain/glsl/shaders.hpp"

namespace warploom::test {
namespace {

bool take(std::string_view input) try {
  Inputs texts;
  boost::split(texts, input, boost::is_any_of("@"));
  if (texts.size() < 2) return false;
  toolchain::ShaderSources sources{{"v", texts[0]}, std::nullopt, {"f", texts[1]}};
  if (texts.size() > 2) sources.geometry = {"g", texts[2]};
  toolchain::linkShaders(sources, smallChips()[input.size() % 2 * 2]);
  return true;
} catch (const toolchain::CompileError&) {
  return false;
}

Inputs seeds() {
  const auto shader = [](const char* name) {
    return io::readText(WARPLOOM_SOURCE_DIR "/tests/effects/frame/" + std::string(name));
  };
  Inputs inputs{shader("varied.vert") + '@' + shader("varied.frag"),
                shader("place.vert") + '@' + shader("flat.frag") + '@' + shader("doubling.geom")};
  for (const char* body : {
           "c = texture(t, v.xy) + textureLod(t, v.zw, 1.5) + texelFetch(t, ivec2(v), n);",
           "c = inverse(m) * transpose(m)[n] + vec4(determinant(mat3(m)));",
           "float a[20]; for (int i = 0; i < n; ++i) if (v.x < 1.) a[i] = v[i]; c.x = a[n];",
           "for (int i = 0; i < n; ++i) { if (v[i] > 1.) continue; c += v; }",
           "switch (n) { case 1: c = v; case 2: break; default: discard; }",
           "S x = s[n]; x.b = !x.b; c = x == s[0] ? x.a.xyzz : vec4(f(x.a.y));",
           "c = vec4(dFdx(v.x), atan(v.y, v.z), smoothstep(0., 2., v.w), pow(v.x, 3.));",
           "ivec4 i = ivec4(v) << n; c = vec4(i % 3 ^ i / n) + vec4(lessThan(v, m[1]));",
           "int i = n; do { c = mix(c, refract(v, normalize(c), .5), .2); } while (--i > 0);",
           "const float k[3] = float[](1., 2., 3.); gl_FragDepth = k[n] * gl_FragCoord.z; c = v;",
       }) {
    inputs.push_back(std::string(R"(#version 330
in vec4 p; out vec4 v; void main() { gl_Position = v = p; }@#version 330
struct S { vec3 a; bool b; }; uniform S s[2]; uniform sampler2D t; uniform mat4 m; uniform int n;
in vec4 v; out vec4 c; float f(inout float x) { if (x < 0.) return x++; return 1.; }
void main() { )") + body +
                     " }\n");
  }
  return inputs;
}

}  // namespace

constinit const Target kSpirv{"spirv", take, seeds};

}  // namespace warploom::test
