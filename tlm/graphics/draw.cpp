#include "tlm/graphics/draw.hpp"

#include <algorithm>
#include <span>

namespace warploom::graphics {
namespace {

static_assert(std::has_unique_object_representations_v<WlDraw>, "a draw has no padding");
static_assert(sizeof(WlDraw) % WL_DRAW_ALIGNMENT == 0);

constexpr unsigned kMostEmittedVertices = 1024;

isa::Launch launchOf(const WlShader& shader, isa::Stage stage, const WlRenderPacket& frame,
                     unsigned lanes) {
  return {.serial = 1,
          .block = {.x = lanes},
          .codeAddress = shader.code,
          .codeWords = shader.codeWords,
          .registersPerThread = shader.registers,
          .parameters = {},
          .localAddress = frame.local,
          .localBytesPerThread = frame.localBytes,
          .constantsAddress = shader.constants,
          .constantsBytes = shader.constantsBytes,
          .stage = stage};
}

std::span<const WlAttribute> attributesOf(const WlDraw& draw) {
  return {draw.attributes, std::min<std::size_t>(draw.attributeCount, WL_MAX_ATTRIBUTES)};
}

bool changesStencil(const Draw& draw) {
  const auto changes = [](const WlStencilFace& face) {
    return (face.fail | face.depthFail | face.pass) != WL_STENCIL_KEEP;
  };
  return draw.has(WL_STENCIL_TEST) && draw.stencilWriteMask != 0 &&
         (changes(draw.frontStencil) || changes(draw.backStencil));
}

const char* checkState(const Draw& draw) {
  const auto isFace = [](const WlStencilFace& face) {
    return face.compare <= WL_ALWAYS &&
           std::max({face.fail, face.depthFail, face.pass}) <= WL_STENCIL_DECREMENT_WRAP;
  };
  const auto isRule = [](const WlBlendRule& rule) {
    return rule.op <= WL_BLEND_MAX &&
           std::max(rule.source, rule.destination) <= WL_FACTOR_ONE_MINUS_DESTINATION_ALPHA;
  };
  if (draw.state >= 2 * WL_BLEND || draw.colourMask > 0xf ||
      draw.linkage.flags >= 2 * WL_SHADER_DISCARDS || draw.linkage.reserved != 0 ||
      std::ranges::max(draw.reserved) != 0) {
    return "a reserved bit is set";
  }
  if (draw.topology > WL_TRIANGLE_STRIP) return "there is no such topology";
  if (draw.depthCompare > WL_ALWAYS) return "there is no such depthCompare";
  if (!isFace(draw.frontStencil) || !isFace(draw.backStencil))
    return "there is no such stencil comparison or operation";
  if (!isRule(draw.colourBlend) || !isRule(draw.alphaBlend))
    return "there is no such blending operation or factor";
  return nullptr;
}

const char* checkVertices(const Draw& draw) {
  if (draw.indexBytes != 0 && draw.indexBytes != 2 && draw.indexBytes != 4)
    return "indexBytes is not 0, 2 or 4";
  if (draw.indexBytes != 0 && draw.indices % draw.indexBytes != 0) return "indices is misaligned";
  if (draw.attributeCount > WL_MAX_ATTRIBUTES) return "attributeCount is too large";
  for (const WlAttribute& attribute : attributesOf(draw)) {
    if ((attribute.address | attribute.stride) % 4 != 0) return "an attribute is misaligned";
    if (attribute.words > 4 || attribute.rows == 0 || attribute.rows > 4)
      return "an attribute's words or rows are out of range";
  }
  return nullptr;
}

const char* checkShader(const WlShader& shader, const Config& config) {
  if (shader.codeWords == 0 || shader.codeWords > isa::kNoPc)
    return "a shader's codeWords is 0, or too large";
  if ((shader.code | shader.constants) % WL_CODE_ALIGNMENT != 0)
    return "a shader's code or constants are not at a multiple of 256";
  if (shader.registers > config.limits.registersPerThread ||
      shader.registers * config.sm.warpSize > config.sm.registers) {
    return "a shader has too many registers";
  }
  if (shader.constantsBytes > config.limits.constantBytes) return "a shader has too many constants";
  return shader.vertexWords > WL_MAX_VERTEX_WORDS ? "a shader's vertexWords is too large" : nullptr;
}

const char* checkLinkage(const Draw& draw) {
  const WlLinkage& linkage = draw.linkage;
  if (linkage.varyings > WL_MAX_VARYINGS) return "there are too many varyings";
  if ((draw.hasGeometryShader() ? draw.geometry : draw.vertex).vertexWords != draw.rasterWords)
    return "vertexWords does not match the position, the varyings and the point size";
  if (!draw.hasGeometryShader()) return nullptr;
  if (linkage.geometryTopology != WL_POINTS && linkage.geometryTopology != WL_LINE_STRIP &&
      linkage.geometryTopology != WL_TRIANGLE_STRIP) {
    return "a geometry shader emits points or strips";
  }
  if (linkage.geometryLanes == 0 || linkage.geometryLanes > draw.lanes ||
      linkage.geometryVertices > kMostEmittedVertices) {
    return "geometryLanes or geometryVertices is out of range";
  }
  return nullptr;
}

}  // namespace

Draw::Draw(const WlDraw& fields, unsigned drawNumber, const WlRenderPacket& frame,
           const Config& config)
    : WlDraw(fields),
      number(drawNumber),
      lanes(config.sm.warpSize),
      vertexLaunch(launchOf(vertex, isa::Stage::Vertex, frame, lanes)),
      geometryLaunch(launchOf(geometry, isa::Stage::Geometry, frame, lanes)),
      fragmentLaunch(launchOf(fragment, isa::Stage::Fragment, frame, lanes)),
      rasterCorners(wlCornersOf(hasGeometryShader() ? linkage.geometryTopology : topology)),
      rasterWords(kPositionWords + linkage.varyings + (shaderHas(WL_SHADER_POINT_SIZE) ? 1 : 0)),
      usesDepth(depthCompare != WL_ALWAYS || has(WL_DEPTH_WRITE | WL_STENCIL_TEST)),
      testsLate(usesDepth && (!config.rop.earlyDepth || shaderHas(WL_SHADER_WRITES_DEPTH) ||
                              (shaderHas(WL_SHADER_DISCARDS) &&
                               (has(WL_DEPTH_WRITE) || changesStencil(*this))))) {
  for (const WlAttribute& attribute : attributesOf(fields)) {
    attributeRows += attribute.rows;
    attributeWords += std::min(attribute.words, attribute.rows);
  }
}

const char* Draw::whyInvalid(const Config& config) const {
  for (const char* reason : {checkState(*this), checkVertices(*this), checkShader(vertex, config),
                             hasGeometryShader() ? checkShader(geometry, config) : nullptr,
                             checkShader(fragment, config), checkLinkage(*this)}) {
    if (reason != nullptr) return reason;
  }
  for (const WarpBytes& bytes : {vertexBytes(), hasGeometryShader() ? geometryBytes() : WarpBytes{},
                                 fragmentBytes(lanes / 4)}) {
    if (bytes.input > config.shared.bytes) return "a warp's inputs exceed shared.bytes";
    if (bytes.output > config.graphics.outputBytes)
      return "a warp's outputs exceed graphics.output_bytes";
  }
  return nullptr;
}

WarpBytes Draw::vertexBytes() const {
  return {(1 + attributeRows) * lanes * 4, vertex.vertexWords * lanes * 4};
}

WarpBytes Draw::geometryBytes() const {
  const unsigned row = linkage.geometryLanes * 4;
  return {(1 + wlCornersOf(topology) * vertex.vertexWords) * row,
          (1 + linkage.geometryVertices * (1 + geometry.vertexWords)) * row};
}

WarpBytes Draw::fragmentBytes(unsigned primitives) const {
  const std::size_t planes = std::size_t{primitives} * wlPlaneCount(&linkage) * sizeof(WlPlane);
  return {static_cast<unsigned>(lanes / 4 * sizeof(WlQuad) + planes),
          wlFragmentOutputRows(linkage.flags) * lanes * 4};
}

}  // namespace warploom::graphics
