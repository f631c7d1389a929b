#include "toolchain/glsl/support.hpp"

#include <fmt/core.h>
#include <glslang/MachineIndependent/localintermediate.h>

#include <algorithm>

#include "toolchain/glsl/source_text.hpp"
#include "toolchain/spirv/module.hpp"

namespace warploom::toolchain::glsl {
namespace {

using namespace glslang;

constexpr std::string_view kBuiltIns[] = {"gl_Position",    "gl_PointSize",     "gl_VertexID",
                                          "gl_in",          "gl_PrimitiveIDIn", "gl_FragCoord",
                                          "gl_FrontFacing", "gl_PointCoord",    "gl_FragColor",
                                          "gl_FragData",    "gl_FragDepth",     "gl_FragDepthEXT"};

// These give the plural of what is lacking, or nothing.
std::string lackOfSampler(const TSampler& sampler) {
  const std::string name = sampler.getString().c_str();
  if (sampler.isImage()) return fmt::format("images ({})", name);
  if (sampler.isShadow()) return fmt::format("shadow samplers ({})", name);
  if (name == "sampler2D" || name == "sampler3D" || name == "samplerCube") return {};
  return fmt::format("samplers of type {}", name);
}

std::string lackOfType(const TType& type) {
  const TQualifier& qualifier = type.getQualifier();
  if (qualifier.storage == EvqBuffer) return "shader storage buffers";
  const bool isShared =
      qualifier.isUniform() || qualifier.isPipeInput() || qualifier.isPipeOutput();
  switch (type.getBasicType()) {
    case EbtVoid:
    case EbtBool:
    case EbtInt:
    case EbtUint:
    case EbtFloat:
    case EbtFloat16:
    case EbtStruct:
    case EbtBlock: break;
    case EbtSampler: return lackOfSampler(type.getSampler());
    case EbtDouble: return "doubles";
    default: return fmt::format("values of type {}", type.getBasicString());
  }
  return isShared && type.containsBasicType(EbtFloat16)
             ? "uniforms, inputs and outputs of float16_t"
             : "";
}

class Checker : public TIntermTraverser {
 public:
  explicit Checker(const ShaderSource& source) : source_(source) {}

  void visitSymbol(TIntermSymbol* node) override {
    check(*node);
    checkName(node->getName().c_str());
  }
  void visitConstantUnion(TIntermConstantUnion* node) override { check(*node); }
  bool visitUnary(TVisit, TIntermUnary* node) override {
    check(*node);
    if (node->getOp() == EOpNoise) refuse("the noise functions are not supported");
    return true;
  }
  bool visitBinary(TVisit, TIntermBinary* node) override {
    check(*node);
    if (node->getOp() == EOpIndexDirectStruct) {
      const int member = node->getRight()->getAsConstantUnion()->getConstArray()[0].getIConst();
      checkName((*node->getLeft()->getType().getStruct())[member].type->getFieldName().c_str());
    }
    return true;
  }
  bool visitAggregate(TVisit, TIntermAggregate* node) override {
    if (node->getOp() == EOpLinkerObjects) return false;
    check(*node);
    if (node->getOp() == EOpFtransform) refuse("ftransform is not supported");
    return true;
  }

 private:
  [[noreturn]] void refuse(std::string_view message) const {
    spirv::refuse(source_.name, line_, message);
  }

  void check(const TIntermTyped& node) {
    if (node.getLoc().line > 0) line_ = node.getLoc().line;
    const std::string lack = lackOfType(node.getType());
    if (!lack.empty()) refuse(lack + " are not supported");
  }

  void checkName(std::string_view name) const {
    if (!name.starts_with("gl_") || std::ranges::count(kBuiltIns, name) != 0) return;
    if (name == "gl_InstanceID") refuse("instancing (gl_InstanceID) is not supported");
    refuse(fmt::format("{} is not supported", name));
  }

  const ShaderSource& source_;
  unsigned line_ = 1;
};

class DepthChecker : public TIntermTraverser {
 public:
  explicit DepthChecker(const ShaderSource& source) : source_(source) {}

  bool visitUnary(TVisit, TIntermUnary* node) override { return check(*node); }
  bool visitBinary(TVisit, TIntermBinary* node) override { return check(*node); }
  bool visitAggregate(TVisit, TIntermAggregate* node) override { return check(*node); }
  bool visitSelection(TVisit, TIntermSelection* node) override { return check(*node); }

 private:
  [[nodiscard]] bool check(const TIntermNode& node) const {
    constexpr int kDeepest = 1000;
    if (depth <= kDeepest) return true;
    spirv::refuse(source_.name, std::max(1, node.getLoc().line),
                  fmt::format("operations are nested more than {} deep", kDeepest));
  }

  const ShaderSource& source_;
};

}  // namespace

void requireShallow(const ShaderSource& source, const TIntermediate& tree) {
  DepthChecker checker(source);
  if (tree.getTreeRoot() != nullptr) tree.getTreeRoot()->traverse(&checker);
}

void requireSupport(const ShaderSource& source, const TIntermediate& tree) {
  const auto refuseIf = [&](bool isUsed, std::string_view layout) {
    if (isUsed) refuseAt(source, layout, fmt::format("layout({}) is not supported", layout));
  };
  refuseIf(tree.getInputPrimitive() == ElgLinesAdjacency, "lines_adjacency");
  refuseIf(tree.getInputPrimitive() == ElgTrianglesAdjacency, "triangles_adjacency");
  refuseIf(tree.getInvocations() > 1, "invocations");
  refuseIf(tree.getOriginUpperLeft(), "origin_upper_left");
  Checker checker(source);
  tree.getTreeRoot()->traverse(&checker);
}

}  // namespace warploom::toolchain::glsl
