// The stages' conventions, uniforms, textures, linking and refusals.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "firmware/include/warploom/texture.h"
#include "tests/toolchain/glsl/shader_warp.hpp"

namespace warploom::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;
using toolchain::LinkedShaders;
using toolchain::Uniform;
using Vec4 = std::array<float, 4>;

const std::string k330 = "#version 330\n";
const std::string kNothing = "void main() {}";
// The tests give the fragment shader its planes themselves.
const std::string kVaryings = k330 + "out vec4 v; out float s; flat out int k; void main() {}";

const Config& tesla() {
  return shaderChips()[0];
}

auto isNear(const Vec4& expected) {
  return Pointwise(FloatNear(1e-4F), expected);
}

// Quad q has its lower left pixel at (10 + 2q, 20), and planes of its own.
struct Fragments {
  Fragments(const Config& config, const std::string& source)
      : linked(link(config, kVaryings, source)),
        warp(linked.fragment, config),
        lanes(config.sm.warpSize) {
    for (unsigned quad = 0; quad < lanes / 4; ++quad) {
      std::vector<WlPlane> planes(wlPlaneCount(&linked.linkage));
      for (unsigned index = 0; index < planes.size(); ++index)
        planes[index] = plane(index, 4 * quad);
      warp.setQuad(quad, {std::uint16_t(10 + 2 * quad), 20, 0, std::uint16_t(quad % 2), 0.5F, 2.5F},
                   planes, linked.linkage.flags);
    }
  }

  static WlPlane plane(unsigned index, unsigned lane) {
    const unsigned quad = lane / 4;
    return {0.5F + index + quad / 8.0F, 0.25F + index / 16.0F, 0.125F * index};
  }
  static float linear(unsigned index, unsigned lane, float offsetX = 0, float offsetY = 0) {
    const WlPlane p = plane(index, lane);
    return p.atOrigin + p.perX * (0.5F + (lane & 1) + offsetX) +
           p.perY * (2.5F + (lane >> 1 & 1) + offsetY);
  }
  static float smooth(unsigned varying, unsigned lane, float offsetX = 0, float offsetY = 0) {
    return linear(WL_PLANE_VARYINGS + varying, lane, offsetX, offsetY) /
           linear(WL_PLANE_INVERSE_W, lane, offsetX, offsetY);
  }
  [[nodiscard]] Vec4 colour(unsigned lane) const { return warp.get<Vec4>(1, lane); }

  LinkedShaders linked;
  ShaderWarp warp;
  unsigned lanes;
};

TEST(Vertex, PassesOnJustWhatTheFragmentShaderReads) {
  for (const Config& config : shaderChips()) {
    const LinkedShaders linked = link(config, k330 + R"(
      layout(location = 3) in vec2 at; in vec3 unread; in int id; in mat2 turn;
      uniform float unused, size = 2.5;
      out vec3 dead; out Block { vec3 part; } block; out float never; flat out int number;
      void main() {
        gl_Position = vec4(turn * at, 0, 1); dead = unread * unused; gl_PointSize = size;
        block.part = vec3(unread.x, at.y, unread.y); number = id + gl_VertexID;
      })",
                                      k330 + R"(
      in vec3 dead; in Block { noperspective vec3 part; }; in float never; flat in int number; out vec4 o;
      void main() { vec3 copy = dead; o = vec4(part.y, never, number, 0); })");
    EXPECT_EQ(linked.linkage.varyings, 3);
    EXPECT_EQ(linked.linkage.linear, 1);
    EXPECT_EQ(linked.linkage.flat, 4);
    EXPECT_EQ(linked.linkage.flags, WL_SHADER_POINT_SIZE);
    EXPECT_EQ(linked.vertex.vertexWords, 8);
    EXPECT_THAT(linked.vertex.uniforms,
                ElementsAre(testing::Field(&Uniform::hasInitialiser, true)));
    using testing::FieldsAre;
    ASSERT_THAT(linked.inputs,
                ElementsAre(FieldsAre("turn[0]", std::nullopt, 2, false),
                            FieldsAre("turn[1]", std::nullopt, 2, false),
                            FieldsAre("at", 3, 2, false), FieldsAre("id", std::nullopt, 1, true)));
    ShaderWarp warp(linked.vertex, config);
    const unsigned lane = config.sm.warpSize - 1;
    warp.set(0, lane, 100);
    warp.set(1, lane, std::array{1.F, 2.F, 3.F, 4.F, 5.F, 6.F});
    warp.set(7, lane, 7);
    warp.run();
    EXPECT_THAT(warp.get<Vec4>(8, lane), ElementsAre(23, 34, 0, 1));
    EXPECT_THAT(warp.get<Vec4>(12, lane), ElementsAre(6, 0, std::bit_cast<float>(107), 2.5));
  }
}

TEST(Vertex, LocationsComeBeforeNames) {
  const LinkedShaders linked = link(
      tesla(), R"(#version 450
    layout(location = 0) out float x; layout(location = 1) out float y; void main() { x = 5; y = 6; })",
      "#version 450\nlayout(location = 1) in float x; out vec4 o; void main() { o = vec4(x); }");
  ShaderWarp warp(linked.vertex, tesla());
  warp.run();
  EXPECT_EQ(linked.linkage.flags, 0);
  EXPECT_EQ(warp.get(5, 0), 6);
}

TEST(Uniforms, AreTakenApartAndIndexed) {
  for (const Config& config : shaderChips()) {
    const LinkedShaders linked = link(config, k330 + R"(
      struct Light { vec3 unused; float power[2]; }; uniform Light lights[2];
      layout(std140) uniform Block { bool on; layout(row_major) mat2x3 m; uvec2 idle; } block;
      void main() {
        gl_Position = vec4(block.m[1], block.on ? lights[gl_VertexID / 2].power[gl_VertexID % 2] : 0);
      })",
                                      kNothing);
    const auto is = [](const char* name, Uniform::Kind kind, unsigned words, unsigned elements) {
      return testing::FieldsAre(name, kind, words, elements, testing::_, false);
    };
    using enum Uniform::Kind;
    EXPECT_THAT(linked.vertex.uniforms,
                testing::UnorderedElementsAre(is("on", Bool, 1, 1), is("m", Float, 6, 1),
                                              is("lights[0].power", Float, 2, 2),
                                              is("lights[1].power", Float, 2, 2)));
    ShaderWarp warp(linked.vertex, config);
    warp.setUniform("on", 1);
    warp.setUniform("m", std::array{1.F, 2.F, 3.F, 4.F, 5.F, 6.F});
    warp.setUniform("lights[0].power", std::array{10.F, 11.F});
    warp.setUniform("lights[1].power", std::array{12.F, 13.F});
    for (unsigned lane = 0; lane < 4; ++lane) warp.set(0, lane, lane);
    warp.run();
    for (unsigned lane = 0; lane < 4; ++lane)
      EXPECT_THAT(warp.get<Vec4>(1, lane), ElementsAre(4, 5, 6, 10 + lane));
  }
}

TEST(Fragment, Interpolates) {
  for (const Config& config : shaderChips()) {
    Fragments f(config, R"(#version 440
      in vec4 v; noperspective in float s; flat in int k; out vec4 o;
      void main() { o = vec4(v.z, s, intBitsToFloat(k), interpolateAtOffset(v.z, vec2(0.25, -0.5))); })");
    f.warp.run();
    for (unsigned lane = 0; lane < f.lanes; ++lane) {
      EXPECT_THAT(f.colour(lane),
                  isNear({f.smooth(0, lane), f.linear(3, lane), f.plane(4, lane).atOrigin,
                          f.smooth(0, lane, 0.25F, -0.5F)}));
    }
  }
}

TEST(Fragment, HasItsBuiltIns) {
  for (const Config& config : shaderChips()) {
    Fragments f(config, k330 + R"(in float s; out vec4 o;
      void main() { o = gl_FragCoord; if (gl_FrontFacing) gl_FragDepth = gl_PointCoord.y + s; })");
    EXPECT_EQ(f.linked.linkage.flags, WL_SHADER_POINT_COORD | WL_SHADER_WRITES_DEPTH);
    f.warp.run();
    for (unsigned lane = 0; lane < f.lanes; ++lane) {
      const unsigned quad = lane / 4;
      EXPECT_THAT(f.colour(lane), isNear({10.5F + 2 * quad + (lane & 1), 20.5F + (lane >> 1 & 1),
                                          f.linear(0, lane), f.linear(1, lane)}));
      EXPECT_NEAR(f.warp.get(5, lane),
                  quad % 2 != 0 ? f.linear(4, lane) + f.smooth(0, lane) : f.linear(0, lane), 1e-4);
    }
  }
}

// The discard is all that keeps the left lanes from an endless loop.
TEST(Fragment, DiscardedLanesStillGiveDerivatives) {
  for (const Config& config : shaderChips()) {
    Fragments f(config, k330 + R"(in float s; out vec4 o;
      void test(int x) { if (x == 0) discard; }
      void main() {
        int x = int(gl_FragCoord.x) & 1;
        test(x);
        while (x < 8) x *= 2;
        for (int k = 0; ; ++k) { if (gl_FragCoord.y > 21) discard; if (k == 3) break; }
        o = vec4(dFdx(s * s), dFdy(s), fwidth(s), clamp(dFdx(s), 0, 1) + x);
      })");
    EXPECT_EQ(f.linked.linkage.flags, WL_SHADER_DISCARDS);
    f.warp.run();
    for (unsigned lane = 0; lane < f.lanes; ++lane) {
      EXPECT_EQ(f.warp.get<unsigned>(5, lane), lane % 4 != 1);
      if (lane % 4 != 1) continue;
      const float own = f.smooth(0, lane);
      const float across = own - f.smooth(0, lane - 1);
      const float up = f.smooth(0, lane + 2) - own;
      EXPECT_THAT(f.colour(lane),
                  isNear({across * (2 * own - across), up, std::abs(across) + std::abs(up),
                          std::max(across, 0.F) + 8}));
    }
  }
}

TEST(Fragment, TypicalShadersAreTight) {
  const auto flat = link(tesla(), kNothing, "uniform vec4 c; void main() { gl_FragColor = c; }");
  EXPECT_LE(instructionsOf(flat.fragment).size(),
            10);  // an address, 4 loads, 4 stores and the exit

  for (const Config& config : shaderChips()) {
    const auto lit =
        link(config, kVaryings, k330 + R"(in vec4 v; uniform vec3 light, tint; out vec4 o;
      void main() { o = vec4(tint * clamp(dot(normalize(v.xyz), light), 0, 1) + v.w, 1); })");
    const auto code = instructionsOf(lit.fragment);
    // 6 to interpolate, 7 to normalise, 3 for the clamped product, 3 to tint, and 7 to finish.
    EXPECT_LE(code.size(), 26);
    const auto fused = config.features.fusedMultiplyAdd ? isa::Opcode::Ffma : isa::Opcode::Fmad;
    EXPECT_EQ(std::ranges::count(code, fused, &isa::Instruction::opcode), 7);
    if (&config == &tesla()) {
      EXPECT_LE(lit.fragment.kernel.registers, 10);
    }
  }
}

Fragments sampling(const Config& config, const std::string& sampler, const std::string& statement) {
  Fragments f(config, k330 + "in vec4 v; uniform " + sampler + " t; out vec4 o; void main() {" +
                          statement + "}");
  WlTexture texture{};
  texture.width = texture.height = 64;
  if (sampler != "samplerCube") texture.height = 16;
  texture.depth = 4;
  f.warp.setUniform("t", f.warp.upload(texture));
  return f;
}

TEST(Textures, FetchesGetTheirCoordinatesAndLevel) {
  using enum isa::Level;
  using enum isa::Shape;
  struct Case {
    const char* sampler;
    const char* call;
    isa::Shape shape;
    isa::Level level;
    Vec4 coordinates;
  };
  const float x = Fragments::smooth(0, 0);
  const float y = Fragments::smooth(1, 0);
  const float z = Fragments::smooth(2, 0);
  const auto bits = [](int value) { return std::bit_cast<float>(value); };
  for (const Case& given : std::initializer_list<Case>{
           {"sampler2D", "texture(t, v.xy)", Plane, Implicit, {x, y}},
           {"sampler2D", "texture(t, v.xy, v.z)", Plane, Biased, {x, y, 0, z}},
           {"sampler2D", "textureProj(t, v.xyz)", Plane, Implicit, {x / z, y / z}},
           {"sampler2D", "textureProjLod(t, v.xyxz, 2)", Plane, Explicit, {x / z, y / z, 0, 2}},
           {"sampler3D", "textureLod(t, v.xyz, 1.5)", Volume, Explicit, {x, y, z, 1.5}},
           {"samplerCube", "texture(t, v.xyz)", Cube, Implicit, {x, y, z}},
           // Steps of 4 and of 8 texels.
           {"sampler2D",
            "textureGrad(t, v.xy, vec2(0.0625, 0), vec2(0, 0.5))",
            Plane,
            Explicit,
            {x, y, 0, 3}},
           // A face spans 4 at this distance, and 64 texels.
           {"samplerCube",
            "textureGrad(t, vec3(1, -2, 0), vec3(0, 0, 0.25), vec3(1, -2, 0))",
            Cube,
            Explicit,
            {1, -2, 0, 2}},
           {"sampler2D",
            "texelFetchOffset(t, ivec2(3, 4), 2, ivec2(1, -1))",
            Plane,
            Explicit,
            {bits(4), bits(3), 0, bits(2)}}}) {
    for (const Config& config : shaderChips()) {
      SCOPED_TRACE(given.call);
      Fragments f = sampling(config, given.sampler, std::string("o = ") + given.call + ";");
      const ShaderWarp::Fetch fetch = f.warp.runToFetch();
      EXPECT_EQ(fetch.descriptor, 0x1000'0000);
      EXPECT_EQ(fetch.modifiers.shape, given.shape);
      EXPECT_EQ(fetch.modifiers.level, given.level);
      const bool takesIndices = std::string_view(given.call).starts_with("texel");
      EXPECT_EQ(fetch.modifiers.sourceType, takesIndices ? isa::Type::S32 : isa::Type::F32);
      EXPECT_THAT(std::bit_cast<Vec4>(fetch.coordinates[0]),
                  Pointwise(FloatNear(takesIndices ? 0 : 1e-4F), given.coordinates));
    }
  }
}

TEST(Textures, CoordinatesInABranchAreKnownToTheWholeQuad) {
  Fragments f =
      sampling(tesla(), "sampler2D", "if (gl_FragCoord.y > 21) o = texture(t, v.xy * 2);");
  const auto inactive = std::bit_cast<Vec4>(f.warp.runToFetch().coordinates[1]);
  EXPECT_THAT(inactive, isNear({2 * f.smooth(0, 1), 2 * f.smooth(1, 1)}));
}

TEST(Textures, SizesComeFromTheDescriptor) {
  for (const Config& config : shaderChips()) {
    Fragments f = sampling(config, "sampler3D", "o.xyz = vec3(textureSize(t, 3));");
    f.warp.run();
    EXPECT_THAT(f.colour(0), ElementsAre(8, 2, 1, 0));
  }
}

TEST(Geometry, EmitsStripsUpToItsLimit) {
  for (Config config : shaderChips()) {
    constexpr unsigned kVertexRows = 1 + 5;
    constexpr unsigned kLanes = 13;
    config.graphics.outputBytes = 4 * (1 + 4 * kVertexRows) * kLanes + 40;
    const LinkedShaders linked =
        link(config,
             k330 + "out vec2 u; void main() { u = vec2(3, 4); gl_Position = vec4(5, 6, 7, 8); }",
             k330 + "in float s; out vec4 o; void main() { o = vec4(s); }", R"(#version 150
        layout(triangles) in; layout(line_strip, max_vertices = 4) out; in vec2 u[]; out float s, dead;
        void main() {
          for (int k = 0; k < gl_PrimitiveIDIn; ++k) {
            gl_Position = vec4(gl_in[k % 3].gl_Position.z); s = u[2].y + k; dead = u[0].x;
            EmitVertex();
            if (k == 1) EndPrimitive();
          }
        })");
    EXPECT_EQ(linked.geometryInputVertices, 3);
    EXPECT_EQ(linked.linkage.geometryTopology, WL_LINE_STRIP);
    EXPECT_EQ(linked.linkage.geometryVertices, 4);
    ASSERT_EQ(linked.linkage.geometryLanes, kLanes);
    ASSERT_EQ(linked.vertex.vertexWords, 2);
    ASSERT_EQ(linked.geometry->vertexWords, 5);
    ShaderWarp vertices(linked.vertex, config);
    vertices.run();
    EXPECT_THAT((vertices.get<std::array<float, 2>>(1, 0)), ElementsAre(7, 4));

    ShaderWarp warp(*linked.geometry, config, kLanes);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      warp.set(0, lane, lane);
      warp.set(1, lane, std::array{10.F, 0.F, 11.F, 0.F, 12.F, 100.F * lane});
    }
    warp.run();
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      EXPECT_EQ(warp.get<unsigned>(7, lane), std::min(lane, 4U));
      for (unsigned k = 0; k < std::min(lane, 4U); ++k) {
        const unsigned row = 8 + k * kVertexRows;
        EXPECT_EQ(warp.get<unsigned>(row, lane), k % 2 == 0);
        EXPECT_THAT(warp.get<Vec4>(row + 1, lane), testing::Each(10 + k % 3));
        EXPECT_EQ(warp.get(row + 5, lane), 100 * lane + k);
      }
    }
  }
}

TEST(Versions, OldAndEmbeddedOnesWork) {
  const std::string oldVertex =
      "attribute vec4 p; varying vec4 c; void main() { c = p; gl_Position = p; }";
  const std::string old =
      "varying vec4 c; uniform sampler2D t; void main() { gl_FragData[0] = texture2D(t, c.xy); }";
  const std::string newVertex = "in vec4 p; out vec4 c; void main() { c = p; gl_Position = p; }";
  const std::string recent =
      "in vec4 c; out vec4 o; uniform sampler2D t; void main() { o = texture(t, c.xy); }";
  const auto expectWorks = [](const std::string& head, const std::string& vertex,
                              const std::string& fragment) {
    const LinkedShaders linked = link(tesla(), head + vertex, head + fragment);
    EXPECT_EQ(linked.vertex.vertexWords, 6) << head;
    EXPECT_THAT(linked.fragment.uniforms,
                ElementsAre(testing::Field(&Uniform::kind, Uniform::Kind::Sampler2d)))
        << head;
  };
  for (const char* head :
       {"", "precision mediump float;", "#extension GL_OES_standard_derivatives : require\n",
        "#version 100\n", "#version 110\n", "\xef\xbb\xbf#version 120\r\n", "#version 130\n"}) {
    expectWorks(head, oldVertex, old);
  }
  for (const std::string version : {"130", "140", "150", "300 es", "310 es", "330 core", "460"}) {
    expectWorks("#version " + version + "\n", newVertex, recent);
  }
}

std::string errorOf(const std::string& vertex, const std::string& fragment,
                    const std::string& geometry = "", const Config& config = tesla()) {
  try {
    link(config, vertex, fragment, geometry);
  } catch (const toolchain::CompileError& error) {
    return error.what();
  }
  return "no error";
}

auto blames(const std::string& place, const std::string& cause) {
  return testing::AllOf(testing::StartsWith(place + ": "), testing::HasSubstr(cause));
}

TEST(Errors, NameWhatIsLackingAndWhereItIsUsed) {
  for (const auto& [declaration, use, cause] : std::initializer_list<std::array<std::string, 3>>{
           {"", "o = missing;", "'missing' : undeclared"},
           {"layout(rgba8) uniform image2D i;", "o = imageLoad(i, ivec2(0));", "images"},
           {"buffer B { vec4 b; };", "o = b;", "storage buffers"},
           {"uniform double d;", "o = vec4(d);", "doubles"},
           {"uniform sampler2DShadow s;", "o.x = texture(s, vec3(0));", "shadow samplers"},
           {"uniform sampler2DArray s;", "o = texture(s, vec3(0));", "sampler2DArray"},
           {"uniform sampler2D s;", "o = textureOffset(s, vec2(0), ivec2(1));", "textureOffset"},
           {"layout(location = 1) out vec4 second;", "second = o;", "several colour outputs"},
           {"", "o.x = gl_PrimitiveID;", "gl_PrimitiveID"},
           {"", "memoryBarrier();", "MemoryBarrier"},
           {"uniform vec4 u[5000];", "o = u[1];", "limits.constant_bytes"},
           {"uniform int k;", "vec4 a[2000]; a[k] = o; o = a[1];", "limits.local_bytes"}}) {
    const std::string source =
        fmt::format("#version 450\nout vec4 o;{}\nvoid main() {{ {} }}", declaration, use);
    EXPECT_THAT(errorOf(kNothing, source), blames("f:3", cause));
  }
  const auto inVertex = [](const std::string& head, const std::string& use) {
    return errorOf(head + "\r\nvoid main() {\r\n" + use + "}", kNothing);
  };
  EXPECT_THAT(inVertex("", "gl_Position = gl_ModelViewMatrix[0];"),
              blames("v:3", "gl_ModelViewMatrix"));
  EXPECT_THAT(inVertex("", "gl_Position = ftransform();"), blames("v:3", "ftransform"));
  EXPECT_THAT(inVertex("precision highp float;", "oops;"), blames("v:3", "oops"));
  EXPECT_THAT(inVertex("#version 330", "gl_Position.x = gl_InstanceID;"),
              blames("v:3", "instancing"));
  EXPECT_THAT(inVertex("#version 330", "gl_ClipDistance[0] = 1;"),
              blames("v:3", "gl_ClipDistance"));
  EXPECT_THAT(inVertex("\n#version 999", ""), blames("v:2", "version"));
  EXPECT_THAT(errorOf("", kNothing), blames("v:1", "entry point"));
  EXPECT_THAT(errorOf("void f() { f(); }\nvoid main() { f(); }", kNothing),
              blames("v:2", "Recursion"));
  EXPECT_THAT(errorOf(kNothing, kNothing,
                      k330 + "layout(lines_adjacency) in; layout(points, max_vertices = 1) out;" +
                          kNothing),
              blames("g:2", "lines_adjacency"));
}

TEST(Errors, StagesMustAgree) {
  const std::string use = "\nout vec4 o; void main() { o = vec4(x); }";
  EXPECT_THAT(errorOf(kVaryings, k330 + "// x\nin float x;" + use),
              blames("f:3", "'x' is not an output of v"));
  EXPECT_THAT(errorOf(k330 + "out vec2 x;" + kNothing, k330 + "in vec4 x;" + use),
              blames("f:2", "'x' is vec4 here, but vec2 in v"));
  EXPECT_THAT(
      errorOf("uniform vec4 x; void main() { gl_Position = x; }", k330 + "uniform float x;" + use),
      blames("v:1", "another type"));
}

TEST(Errors, AWarpMustFit) {
  const auto sumOf = [](const std::string& count, const std::string& output) {
    return k330 + "in vec4 x[" + count +
           "];\nout vec4 o; void main() { for (int k = 0; k < x.length(); ++k) " + output +
           " += x[k]; }";
  };
  const auto giving = [](const std::string& count) {
    return k330 + "out vec4 x[" + count + "];" + kNothing;
  };
  EXPECT_EQ(errorOf(giving("16"), sumOf("16", "o")), "no error");
  EXPECT_THAT(errorOf(giving("17"), sumOf("17", "o")), blames("f:2", "at most 64"));
  EXPECT_THAT(errorOf(sumOf("17", "gl_Position"), kNothing),
              blames("v:2", "more than 16 attributes"));
  Config small = tesla();
  small.shared.bytes = 8 * (16 + 66 * 12) - 1;
  EXPECT_THAT(errorOf(giving("16"), sumOf("16", "o"), "", small), blames("f:3", "shared.bytes"));
  small = tesla();
  small.graphics.outputBytes = 68 * 32 * 4 - 1;
  EXPECT_THAT(errorOf(giving("16"), sumOf("16", "o"), "", small),
              blames("v:2", "graphics.output_bytes"));
  EXPECT_THAT(
      errorOf(kNothing, kNothing,
              k330 + "layout(points) in;\nlayout(points, max_vertices = 1000) out;" + kNothing),
      blames("g:3", "graphics.output_bytes"));
}

TEST(Errors, HugeShadersAreRefused) {
  std::string sum = "uniform vec4 u; void main() { gl_Position = u";
  for (int term = 0; term < 5000; ++term) sum += " + u";
  EXPECT_THAT(errorOf(sum + "; }", kNothing), blames("v:1", "nested"));

  std::string doubling = "float f0(float x) { return x * x + 1.0; }";
  for (int level = 1; level < 40; ++level) {
    doubling += fmt::format("float f{0}(float x) {{ return f{1}(f{1}(x)); }}", level, level - 1);
  }
  EXPECT_THAT(errorOf(doubling + "void main() { gl_Position.x = f39(0.5); }", kNothing),
              blames("v:1", "too long"));
}

TEST(Errors, NestingAndAssignmentsHaveLimits) {
  std::string calls = "float f0(float x) { return x; }";
  for (int level = 1; level <= 256; ++level) {
    calls += fmt::format("float f{}(float x) {{ return f{}(x); }}", level, level - 1);
  }
  EXPECT_THAT(errorOf(calls + "void main() { gl_Position.x = f256(0.5); }", kNothing),
              blames("v:1", "calls are nested more than 256 deep"));

  std::string types = "struct S0 { float m; };";
  for (int level = 1; level <= 64; ++level) {
    types += fmt::format("struct S{} {{ S{} m; }};", level, level - 1);
  }
  EXPECT_THAT(errorOf(types + "void main() { S64 a; S64 b = a; }", kNothing),
              blames("v:1", "structures are nested more than 64 deep"));

  std::string stores = "mat4 m; void f0() { m = mat4(1.0); m = mat4(2.0); m = mat4(3.0); }";
  for (int level = 1; level < 40; ++level) {
    stores += fmt::format("void f{0}() {{ f{1}(); f{1}(); }}", level, level - 1);
  }
  EXPECT_THAT(errorOf(stores + "void main() { f39(); }", kNothing),
              blames("v:1", "over 400000 assigned words"));
}

}  // namespace
}  // namespace warploom::test
