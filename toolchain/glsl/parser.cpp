// glslang is not told of SPIR-V until it has parsed the source. It would otherwise refuse old
// versions, and ask for a location on everything.
#include "toolchain/glsl/parser.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <charconv>

#include "toolchain/glsl/source_text.hpp"
#include "toolchain/glsl/support.hpp"
#include "toolchain/spirv/module.hpp"

namespace warploom::toolchain::glsl {
namespace {

constexpr auto kMessages = static_cast<EShMessages>(EShMsgRelaxedErrors | EShMsgSuppressWarnings);
// A source without #version is tried as each of these.
constexpr std::array kLikelyVersions{120, 130, 100};

struct Error {
  unsigned line = 0;  // 0 if the log gives none
  std::string message;
};

// From a log with a line such as "ERROR: 0:12: 'x' : undeclared identifier".
Error firstError(std::string_view log) {
  constexpr std::string_view kMark = "ERROR: ";
  if (const std::size_t at = log.find(kMark); at != log.npos) log.remove_prefix(at + kMark.size());
  log = log.substr(0, log.find('\n'));
  Error error;
  const std::size_t end = log.find(": ");
  if (const std::size_t colon = log.find(':'); colon < end && end != log.npos) {
    std::from_chars(log.data() + colon + 1, log.data() + end, error.line);
    log.remove_prefix(end + 2);
  }
  if (log.starts_with("'' :")) log.remove_prefix(log.find(':') + 1);
  log.remove_prefix(std::min(log.find_first_not_of(' '), log.size()));
  error.message = log.substr(0, log.find_last_not_of(" :") + 1);
  return error;
}

EShLanguage languageOf(isa::Stage stage) {
  if (stage == isa::Stage::Vertex) return EShLangVertex;
  return stage == isa::Stage::Geometry ? EShLangGeometry : EShLangFragment;
}

TBuiltInResource resources() {
  TBuiltInResource limits = *GetDefaultResources();
  limits.maxGeometryOutputVertices = 1024;
  limits.maxVertexAttribs = WL_MAX_ATTRIBUTES;
  limits.maxVaryingFloats = limits.maxVaryingComponents = WL_MAX_VARYINGS;
  limits.maxVaryingVectors = WL_MAX_VARYINGS / 4;
  return limits;
}

void findBooleanMembers(const glslang::TType& type, std::set<std::string>& found) {
  if (!type.isStruct()) return;
  for (const glslang::TTypeLoc& member : *type.getStruct()) {
    findBooleanMembers(*member.type, found);
    if (member.type->getBasicType() != glslang::EbtBool) continue;
    found.emplace((type.getTypeName() + "." + member.type->getFieldName()).c_str());
  }
}

ParsedShader generate(const ShaderSource& source, glslang::TShader& shader) {
  requireShallow(source, *shader.getIntermediate());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(kMessages)) refuseAt(source, "main", firstError(program.getInfoLog()).message);
  glslang::TIntermediate& tree = *program.getIntermediate(shader.getStage());
  requireSupport(source, tree);

  ParsedShader parsed;
  for (TIntermNode* global : tree.findLinkerObjects()->getSequence()) {
    findBooleanMembers(global->getAsTyped()->getType(), parsed.booleanMembers);
  }
  glslang::SpvVersion version;
  version.spv = glslang::EShTargetSpv_1_0;
  version.openGl = 100;
  tree.setSpv(version);
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(tree, parsed.spirv, &logger, &options);
  if (const std::string log = logger.getAllMessages(); log.find("Missing") != log.npos) {
    refuseAt(source, "main", "glslang cannot translate this shader: " + firstError(log).message);
  }
  return parsed;
}

}  // namespace

ParsedShader parse(const ShaderSource& source, isa::Stage stage) {
  // Never undone, so that the tables of built-in functions are made only once.
  [[maybe_unused]] static const bool isReady = glslang::InitializeProcess();

  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string_view text = source.text;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const char* const start = text.data();
  const auto length = static_cast<int>(text.size());
  const TBuiltInResource limits = resources();

  Error furthest;
  for (const int version : kLikelyVersions) {
    const EProfile profile = version == 100 ? EEsProfile : ENoProfile;
    {
      glslang::TShader shader(languageOf(stage));
      shader.setStringsWithLengths(&start, &length, 1);
      glslang::TShader::ForbidIncluder noFiles;
      std::string expanded;
      shader.preprocess(&limits, version, profile, false, false, kMessages, &expanded, noFiles);
      requireShortStatements(source, expanded);
      requireSmallStructures(source, expanded);
    }
    glslang::TShader shader(languageOf(stage));
    shader.setStringsWithLengths(&start, &length, 1);
    if (shader.parse(&limits, version, profile, false, false, kMessages)) {
      return generate(source, shader);
    }
    const Error error = firstError(shader.getInfoLog());
    if (furthest.message.empty() || error.line > furthest.line) furthest = error;
  }
  if (furthest.line == 0) refuseAt(source, "version", furthest.message);
  spirv::refuse(source.name, furthest.line, furthest.message);
}

}  // namespace warploom::toolchain::glsl
