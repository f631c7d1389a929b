#include "tests/support/mesa_renderer.hpp"

#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "tests/support/mesa_program.hpp"

namespace warploom::test {
namespace {

// Each is in the order of its enumeration in graphics.h or texture.h.
constexpr std::array<GLenum, 5> kTopologies{GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_TRIANGLES,
                                            GL_TRIANGLE_STRIP};
constexpr std::array<GLenum, 8> kCompares{GL_NEVER,   GL_LESS,     GL_EQUAL,  GL_LEQUAL,
                                          GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS};
constexpr std::array<GLenum, 8> kStencilOps{GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                            GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
constexpr std::array<GLenum, 5> kBlendOps{GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT,
                                          GL_MIN, GL_MAX};
constexpr std::array<GLenum, 10> kFactors{GL_ZERO,      GL_ONE,
                                          GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR,
                                          GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
                                          GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
                                          GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA};
constexpr std::array<GLint, 3> kWraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
// By mip filter, then by filter.
constexpr std::array<std::array<GLint, 2>, 3> kFilters{
    {{GL_NEAREST, GL_LINEAR},
     {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
     {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}}};

// Everything that a frame made goes with it.
class Context {
 public:
  Context() {
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("LP_NUM_THREADS", "0", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    // Filter in floats rather than bytes, and give each pixel the level that textureLod names.
    setenv("GALLIVM_PERF", "no_aos_sampling,no_quad_lod", 1);
    const std::array attributes{OSMESA_PROFILE,
                                OSMESA_CORE_PROFILE,
                                OSMESA_CONTEXT_MAJOR_VERSION,
                                3,
                                OSMESA_CONTEXT_MINOR_VERSION,
                                3,
                                0};
    context_.reset(OSMesaCreateContextAttribs(attributes.data(), nullptr));
    if (!context_ || OSMesaMakeCurrent(context_.get(), &window_, GL_UNSIGNED_BYTE, 1, 1) == 0) {
      throw std::runtime_error("OSMesa gives no core-profile context");
    }
  }

 private:
  std::uint32_t window_ = 0;
  std::unique_ptr<osmesa_context, void (*)(OSMesaContext)> context_{nullptr, OSMesaDestroyContext};
};

void check(const std::string& what) {
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw std::runtime_error(what + ": OpenGL error " + std::to_string(error));
  }
}

void enable(GLenum feature, bool isOn) {
  (isOn ? glEnable : glDisable)(feature);
}

GLuint makeTarget(const scene::Scene& scene, unsigned samples) {
  GLuint target = 0;
  glGenFramebuffers(1, &target);
  glBindFramebuffer(GL_FRAMEBUFFER, target);
  for (const auto& [format, attachment] :
       {std::pair{GL_RGBA8, GL_COLOR_ATTACHMENT0},
        std::pair{GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT}}) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format,
                                     scene.width, scene.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  }
  return target;
}

GLuint upload(const scene::Texture& texture) {
  const GLenum target = texture.isCube() ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(target, name);
  GLenum face = texture.isCube() ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : GL_TEXTURE_2D;
  for (const std::vector<scene::Image>& levels : texture.faces) {
    GLint level = 0;
    for (const scene::Image& image : levels) {
      glTexImage2D(face, level++, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   image.bytes.data());
    }
    ++face;
  }
  const scene::Sampler& sampler = texture.sampler;
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                  kFilters[static_cast<unsigned>(sampler.mipFilter)][sampler.minFilter]);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, kFilters[0][sampler.magFilter]);
  glTexParameteri(target, GL_TEXTURE_WRAP_S, kWraps.at(sampler.wrap[0]));
  glTexParameteri(target, GL_TEXTURE_WRAP_T, kWraps.at(sampler.wrap[1]));
  return name;
}

void apply(const scene::DrawState& state) {
  const auto has = [&](unsigned bit) { return (state.flags & bit) != 0; };
  enable(GL_CULL_FACE, has(WL_CULL_FRONT | WL_CULL_BACK));
  glCullFace(!has(WL_CULL_FRONT) ? GL_BACK : has(WL_CULL_BACK) ? GL_FRONT_AND_BACK : GL_FRONT);
  glFrontFace(has(WL_FRONT_IS_CLOCKWISE) ? GL_CW : GL_CCW);
  glDepthFunc(kCompares.at(state.depthCompare));
  glDepthMask(has(WL_DEPTH_WRITE));

  enable(GL_STENCIL_TEST, has(WL_STENCIL_TEST));
  glStencilMask(state.stencilWriteMask);
  for (const auto& [side, face] :
       {std::pair{GL_FRONT, state.frontStencil}, std::pair{GL_BACK, state.backStencil}}) {
    glStencilFuncSeparate(side, kCompares.at(face.compare), state.stencilReference,
                          state.stencilReadMask);
    glStencilOpSeparate(side, kStencilOps.at(face.fail), kStencilOps.at(face.depthFail),
                        kStencilOps.at(face.pass));
  }

  enable(GL_BLEND, has(WL_BLEND));
  const WlBlendRule& colour = state.colourBlend;
  const WlBlendRule& alpha = state.alphaBlend;
  glBlendEquationSeparate(kBlendOps.at(colour.op), kBlendOps.at(alpha.op));
  glBlendFuncSeparate(kFactors.at(colour.source), kFactors.at(colour.destination),
                      kFactors.at(alpha.source), kFactors.at(alpha.destination));
  const unsigned mask = state.colourMask;
  glColorMask(mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3 & 1);
}

void drawMesh(const scene::Mesh& mesh) {
  if (mesh.indices.empty()) {
    glDrawArrays(kTopologies.at(mesh.topology), 0, mesh.count());
    return;
  }
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, mesh.indices.size() * 4, mesh.indices.data(),
               GL_STATIC_DRAW);
  glDrawElements(kTopologies.at(mesh.topology), mesh.count(), GL_UNSIGNED_INT, nullptr);
}

void start(const scene::Scene& scene) {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  glBindVertexArray(name);
  glGenBuffers(1, &name);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, name);
  glViewport(0, 0, scene.width, scene.height);
  glDisable(GL_DITHER);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_PROGRAM_POINT_SIZE);
  const auto [red, green, blue, alpha] = scene.clearColour;
  glClearColor(red, green, blue, alpha);
  glClearDepth(scene.clearDepth);
  glClearStencil(scene.clearStencil);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

}  // namespace

scene::Image renderWithMesa(const scene::Scene& scene) {
  const Context context;
  const GLuint target = makeTarget(scene, scene.samples);
  start(scene);
  std::vector<GLuint> textures;
  textures.reserve(scene.textures.size());
  for (const scene::Texture& texture : scene.textures) textures.push_back(upload(texture));
  std::vector<MesaProgram> programs(scene.programs.begin(), scene.programs.end());
  check("setting up");

  for (const scene::Draw& draw : scene.draws) {
    apply(draw.state);
    programs.at(draw.program).use(scene, draw, textures);
    drawMesh(scene.meshes.at(draw.mesh));
    check(draw.origin);
  }

  if (scene.samples > 1) {
    apply({});
    const GLuint resolved = makeTarget(scene, 1);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
    glBlitFramebuffer(0, 0, scene.width, scene.height, 0, 0, scene.width, scene.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
  }
  scene::Image image(scene.width, scene.height);
  glReadPixels(0, 0, scene.width, scene.height, GL_RGBA, GL_UNSIGNED_BYTE, image.bytes.data());
  check("reading the frame");
  return image;
}

}  // namespace warploom::test
