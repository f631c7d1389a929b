// A sampler's two words are the address of its descriptor.
#include <cstddef>

#include "firmware/include/warploom/texture.h"
#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

using isa::Level;
using isa::Opcode;
using isa::Shape;

constexpr unsigned kChannels = 4;
constexpr std::uint32_t kAnyOffset =
    SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetsMask;

class Texture {
 public:
  explicit Texture(Operation& in) : in_(in), emit_(in.emit), handle_(emit_.tuple(in.value(0))) {
    if (in.type(0).kind == Type::Kind::Sampler3d) shape_ = Shape::Volume;
    if (in.type(0).kind == Type::Kind::SamplerCube) shape_ = Shape::Cube;
  }

  Words sample(bool isProjective) {
    Words at = in_.value(1);
    if (isProjective) at = emit_.scaled(at, emit_.sfu(Opcode::Rcp, at[axes()]));
    const std::uint32_t given = optionsAt(2);
    if (given == 0) return fetch(at, {.level = Level::Implicit});
    if (given == SpvImageOperandsBiasMask) return fetch(at, {.level = Level::Biased}, scalar(3));
    const Operand level = given == SpvImageOperandsLodMask ? scalar(3) : levelOfGradients(at);
    return fetch(at, {.level = Level::Explicit}, level);
  }

  Words gather() {
    optionsAt(3);
    return fetch(in_.value(1), {.gather = static_cast<isa::Gather>(1 + scalar(2).bits)});
  }

  Words fetchTexel() {
    Words at = in_.value(1);
    if ((in_.operands[2] & kAnyOffset) != 0) {
      const Words offset = in_.value(4);
      for (unsigned axis = 0; axis < axes(); ++axis)
        at[axis] = emit_.add(at[axis], offset[axis]).low;
    }
    return fetch(at, {.sourceType = isa::Type::S32, .level = Level::Explicit}, scalar(3));
  }

  Words sizeOfLevel() {
    Words result;
    for (unsigned axis = 0; axis < in_.resultType().words; ++axis) {
      const expand::Scalar halved = emit_.shiftRight(size(axis), scalar(1));
      result.push_back(emit_.maximum(halved, 1, expand::Sign::Unsigned).low);
    }
    return result;
  }

 private:
  [[nodiscard]] unsigned axes() const { return shape_ == Shape::Plane ? 2 : 3; }
  Operand scalar(unsigned index) { return in_.value(index)[0]; }

  std::uint32_t optionsAt(unsigned index) {
    const std::uint32_t given = index < in_.operands.size() ? in_.operands[index] : 0;
    if ((given & kAnyOffset) != 0) {
      in_.refuse("textureOffset and its kin are not supported, except texelFetchOffset");
    }
    return given;
  }

  Operand size(unsigned axis) {
    constexpr std::array kFields{offsetof(WlTexture, width), offsetof(WlTexture, height),
                                 offsetof(WlTexture, depth)};
    const auto field = static_cast<std::int32_t>(kFields[axis]);
    return emit_.load(emit_.address(isa::OperandKind::Global, handle_, field), isa::Type::U32,
                      true);
  }

  Operand extent(unsigned axis) {
    return emit_.convert(isa::Type::F32, isa::Type::U32, size(axis));
  }

  // On the face, the position is (at / major + 1) / 2, where `major` is the longest coordinate.
  Words stepOnFace(const Words& at, Words step) {
    Operand major = at[0];
    Operand majorStep = step[0];
    for (unsigned axis = 1; axis < 3; ++axis) {
      const Operand isLonger =
          emit_.holds(isa::Compare::Ge, ir::absolute(at[axis]), ir::absolute(major));
      major = emit_.choose(isLonger, at[axis], major);
      majorStep = emit_.choose(isLonger, step[axis], majorStep);
    }
    const Operand growth = emit_.over(majorStep, major);
    for (unsigned axis = 0; axis < 3; ++axis) {
      step[axis] = emit_.multiplyAdd(at[axis], ir::negated(growth), step[axis]);
    }
    return emit_.scaled(step, emit_.over(emit_.times(extent(0), single(0.5F)), major));
  }

  // In texels, and squared.
  Operand lengthOfStep(const Words& at, Words step) {
    if (shape_ == Shape::Cube) {
      step = stepOnFace(at, step);
    } else {
      for (unsigned axis = 0; axis < axes(); ++axis)
        step[axis] = emit_.times(step[axis], extent(axis));
    }
    return emit_.dot(step, step);
  }

  Operand levelOfGradients(const Words& at) {
    const Operand across = lengthOfStep(at, in_.value(3));
    const Operand longer = emit_.greatest(across, lengthOfStep(at, in_.value(4)));
    return emit_.times(emit_.sfu(Opcode::Lg2, longer), single(0.5F));
  }

  Words fetch(Words at, isa::Modifiers modifiers, const Operand& level = {}) {
    at.resize(axes());
    if (at.size() > 2 || !level.isNone()) at.resize(kChannels, ir::immediate(0));
    if (!level.isNone()) at.back() = level;
    modifiers.type = isa::Type::B128;
    modifiers.shape = shape_;
    if (modifiers.sourceType != isa::Type::S32) modifiers.sourceType = isa::Type::F32;
    const Operand texel = emit_.newWord(kChannels);
    emit_.append({.opcode = Opcode::Tex,
                  .dst = {texel},
                  .src = {emit_.address(isa::OperandKind::Global, handle_), emit_.tuple(at)},
                  .modifiers = modifiers,
                  .invariant = true});
    return {ir::part(texel, 0), ir::part(texel, 1), ir::part(texel, 2), ir::part(texel, 3)};
  }

  Operation& in_;
  Maths& emit_;
  Operand handle_;
  Shape shape_ = Shape::Plane;
};

}  // namespace

Result useTexture(Operation& in) {
  switch (in.op()) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod: return Texture(in).sample(false);
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjExplicitLod: return Texture(in).sample(true);
    case SpvOpImageGather: return Texture(in).gather();
    case SpvOpImageFetch: return Texture(in).fetchTexel();
    case SpvOpImageQuerySizeLod: return Texture(in).sizeOfLevel();
    case SpvOpImageQueryLod: in.refuse("textureQueryLod is not supported");
    case SpvOpImageQueryLevels: in.refuse("textureQueryLevels is not supported");
    default: return std::nullopt;
  }
}

}  // namespace warploom::toolchain::spirv
