#include "toolchain/glsl/stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "toolchain/back_end.hpp"
#include "toolchain/debug_info.hpp"
#include "toolchain/glsl/source_text.hpp"
#include "toolchain/glsl/uniforms.hpp"
#include "toolchain/spirv/translator.hpp"

namespace warploom::toolchain::glsl {

using isa::OperandKind;

namespace {

// Code that the compiler added goes by the line before it, or else by the first.
std::shared_ptr<const DebugInfo> debugInfoOf(const Kernel& kernel, const std::string& file) {
  auto info = std::make_shared<DebugInfo>();
  info->origin = file;
  info->files = {file};
  const auto first = std::ranges::find_if(kernel.sourceLines, std::identity());
  unsigned latest = first != kernel.sourceLines.end() ? *first : 1;
  for (const unsigned line : kernel.sourceLines) {
    if (line != 0) latest = line;
    info->notes.push_back({.file = 0, .line = latest, .isVague = line == 0});
  }
  return info;
}

}  // namespace

Stage::Stage(const ShaderSource& source, isa::Stage kind, const Config& config)
    : source_(source),
      config_(config),
      kind_(kind),
      parsed_(parse(source, kind)),
      module_(source.name, parsed_.spirv),
      inputs_(source, module_, SpvStorageClassInput),
      outputs_(source, module_, SpvStorageClassOutput),
      lanes_(config.sm.warpSize) {}

void Stage::refuse(std::string_view blamedWord, std::string_view message) const {
  refuseAt(source_, blamedWord, message);
}

// Null for a built-in that this stage does not mention.
const Port* Stage::sourceOf(const Stage& next, const Port& input) const {
  const Port* output = outputs_.feeding(input);
  const std::string name = input.block.empty() ? input.name : input.block + "." + input.name;
  if (output == nullptr && !input.isBuiltIn()) {
    const std::string place = input.location ? fmt::format(" at location {}", *input.location) : "";
    next.refuse(input.name,
                fmt::format("'{}'{} is not an output of {}", name, place, source_.name));
  }
  if (output != nullptr && describe(*output->type) != describe(*input.type)) {
    next.refuse(input.name,
                fmt::format("'{}' is {} here, but {} in {}", name, describe(*input.type),
                            describe(*output->type), source_.name));
  }
  return output;
}

void Stage::feed(const Stage& next) {
  const auto pass = [&](const Port* port, unsigned word) {
    passedOn_.push_back(port != nullptr ? std::optional(port->firstWord + word) : std::nullopt);
  };
  const bool isRasterised = next.kind_ == isa::Stage::Fragment;
  for (unsigned axis = 0; isRasterised && axis < 4; ++axis)
    pass(outputs_.named("gl_Position"), axis);
  for (const unsigned word : next.mentioned_) {
    const Port& input = next.inputs_.owning(word);
    if (!next.isVarying(input)) continue;
    const Port* output = sourceOf(next, input);
    if (next.needed_.contains(word)) pass(output, word - input.firstWord);
  }
  // The survey drops it again if it is never assigned.
  writesPointSize_ = isRasterised && outputs_.named("gl_PointSize") != nullptr;
  if (writesPointSize_) pass(outputs_.named("gl_PointSize"), 0);
  if (passedOn_.empty()) pass(nullptr, 0);
  if (passedOn_.size() > WL_MAX_VERTEX_WORDS) {
    next.refuse(next.inputs_.owning(next.varyings_.back()).name,
                fmt::format("the shader reads {} words of each vertex, and at most {} are passed",
                            passedOn_.size(), unsigned{WL_MAX_VERTEX_WORDS}));
  }
}

ir::Function Stage::translate(spirv::ConstantMemory& constants) {
  ir::Function function;
  function.name = source_.name;
  emit_ = std::make_unique<spirv::Maths>(function, config_);
  laneBytes_ = emit_->shiftLeft(ir::special(isa::Special::Lane), 2).low;
  outputValues_.resize(outputs_.words());
  for (Operand& value : outputValues_) value = emit_->variable(0).low;
  begin();
  end(spirv::translate(module_, *emit_, *this, constants));
  emit_.reset();
  return function;
}

void Stage::survey() {
  spirv::ConstantMemory constants;
  ir::Function function = translate(constants);
  optimiseShader(function, config_);
  for (const ir::Block& block : function.blocks) {
    for (const ir::Instruction& load : block.instructions) {
      const bool readsInput = load.opcode == isa::Opcode::Ld && !load.invariant &&
                              load.src[0].kind == OperandKind::Shared;
      if (readsInput) needed_.insert(load.src[0].bits / 4);
    }
  }
  std::ranges::copy_if(needed_, std::back_inserter(varyings_),
                       [&](unsigned word) { return isVarying(inputs_.owning(word)); });
  uniforms_ = listUniforms(parsed_, module_, constants, function);
  if (writesPointSize_ && !assignments_.contains(*passedOn_.back())) {
    writesPointSize_ = false;
    passedOn_.pop_back();
  }
  isSurveyed_ = true;
}

CompiledShader Stage::compile() {
  const unsigned sharedBytes = layOut();
  spirv::ConstantMemory constants;
  ir::Function function = translate(constants);
  CompiledShader shader{{}, vertexWords(), {}, uniforms_};
  try {
    shader.kernel = generateShaderCode(std::move(function), config_);
  } catch (const CompileError& error) {
    refuse("main", error.what());
  }
  if (shader.kernel.localBytes > config_.limits.localBytes) {
    refuse("main",
           fmt::format("the shader needs {} bytes of local memory, and limits.local_bytes is {}",
                       shader.kernel.localBytes, config_.limits.localBytes));
  }
  shader.kernel.sharedBytes = sharedBytes;
  shader.kernel.debugInfo = debugInfoOf(shader.kernel, source_.name);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(constants.words().data());
  shader.constants.assign(bytes, bytes + 4 * constants.words().size());
  return shader;
}

// In the survey, an input is a load whose offset names it, and which needs all that the real read
// will need. No other load from shared memory is marked as one that may change.
Operand Stage::readInput(const spirv::InputWord& input) {
  const unsigned word = inputs_.firstWordOf(input.variable) + input.word;
  if (isSurveyed_) return needed_.contains(word) ? read(word, input) : ir::immediate(0);
  mentioned_.insert(word);
  const Operand base = input.offset.empty()
                           ? input.vertex
                           : emit_->compute(isa::Opcode::Isad, {input.offset[0], input.offset[1]});
  return emit_->load(emit_->address(OperandKind::Shared, base, static_cast<std::int32_t>(4 * word)),
                     isa::Type::U32);
}

Operand Stage::output(spirv::Id variable, unsigned word) {
  return outputValues_[outputs_.firstWordOf(variable) + word];
}

void Stage::noteAssignment(spirv::Id variable, unsigned word, unsigned line) {
  assignments_.try_emplace(outputs_.firstWordOf(variable) + word, line);
}

unsigned Stage::requireRoom(unsigned inputBytes, unsigned outputBytes) const {
  const auto require = [&](std::string_view what, unsigned bytes, std::string_view key,
                           unsigned limit) {
    if (bytes <= limit) return;
    refuse(kind_ == isa::Stage::Geometry ? "max_vertices" : "main",
           fmt::format("the {} of one warp take {} bytes, and {} is {}", what, bytes, key, limit));
  };
  require("inputs", inputBytes, "shared.bytes", config_.shared.bytes);
  require("outputs", outputBytes, "graphics.output_bytes", config_.graphics.outputBytes);
  return inputBytes + outputBytes;
}

bool Stage::reads(const Port& input) const {
  const auto first = needed_.lower_bound(input.firstWord);
  return first != needed_.end() && *first < input.firstWord + input.type->words;
}

unsigned Stage::varyingOf(unsigned word) const {
  return static_cast<unsigned>(std::ranges::lower_bound(varyings_, word) - varyings_.begin());
}

Operand Stage::loadRow(const Operand& base, unsigned row) {
  const auto offset = static_cast<std::int32_t>(4 * lanes_ * row);
  return emit_->load(emit_->address(OperandKind::Shared, base, offset), isa::Type::U32, true);
}

void Stage::storeRow(const Operand& base, unsigned row, const Operand& word) {
  const auto offset = static_cast<std::int32_t>(4 * lanes_ * row);
  emit_->store(emit_->address(OperandKind::Shared, base, offset), word, isa::Type::U32);
}

void Stage::storeVertex(const Operand& base, unsigned firstRow) {
  for (const std::optional<unsigned>& word : passedOn_) {
    storeRow(base, firstRow++, word ? outputValues_[*word] : ir::immediate(0));
  }
}

}  // namespace warploom::toolchain::glsl
