#include "tests/support/mesa_program.hpp"

#include <bit>
#include <cmath>
#include <stdexcept>

#include "platform/scene/binding.hpp"

namespace warploom::test {
namespace {

struct Type {
  GLenum scalar;  // GL_FLOAT, GL_INT or GL_UNSIGNED_INT
  unsigned rows;
  unsigned columns = 1;
  PFNGLUNIFORMMATRIX2FVPROC setMatrix = nullptr;
};

Type typeOf(GLenum type) {
  static const std::map<GLenum, Type> kTypes{
      {GL_FLOAT, {GL_FLOAT, 1}},
      {GL_FLOAT_VEC2, {GL_FLOAT, 2}},
      {GL_FLOAT_VEC3, {GL_FLOAT, 3}},
      {GL_FLOAT_VEC4, {GL_FLOAT, 4}},
      {GL_INT, {GL_INT, 1}},
      {GL_INT_VEC2, {GL_INT, 2}},
      {GL_INT_VEC3, {GL_INT, 3}},
      {GL_INT_VEC4, {GL_INT, 4}},
      {GL_BOOL, {GL_INT, 1}},
      {GL_BOOL_VEC2, {GL_INT, 2}},
      {GL_BOOL_VEC3, {GL_INT, 3}},
      {GL_BOOL_VEC4, {GL_INT, 4}},
      {GL_UNSIGNED_INT, {GL_UNSIGNED_INT, 1}},
      {GL_UNSIGNED_INT_VEC2, {GL_UNSIGNED_INT, 2}},
      {GL_UNSIGNED_INT_VEC3, {GL_UNSIGNED_INT, 3}},
      {GL_UNSIGNED_INT_VEC4, {GL_UNSIGNED_INT, 4}},
      {GL_FLOAT_MAT2, {GL_FLOAT, 2, 2, glUniformMatrix2fv}},
      {GL_FLOAT_MAT3, {GL_FLOAT, 3, 3, glUniformMatrix3fv}},
      {GL_FLOAT_MAT4, {GL_FLOAT, 4, 4, glUniformMatrix4fv}},
      {GL_FLOAT_MAT2x3, {GL_FLOAT, 3, 2, glUniformMatrix2x3fv}},
      {GL_FLOAT_MAT2x4, {GL_FLOAT, 4, 2, glUniformMatrix2x4fv}},
      {GL_FLOAT_MAT3x2, {GL_FLOAT, 2, 3, glUniformMatrix3x2fv}},
      {GL_FLOAT_MAT3x4, {GL_FLOAT, 4, 3, glUniformMatrix3x4fv}},
      {GL_FLOAT_MAT4x2, {GL_FLOAT, 2, 4, glUniformMatrix4x2fv}},
      {GL_FLOAT_MAT4x3, {GL_FLOAT, 3, 4, glUniformMatrix4x3fv}}};
  const auto found = kTypes.find(type);
  if (found == kTypes.end()) throw std::runtime_error("no GL type " + std::to_string(type));
  return found->second;
}

void attach(GLuint program, GLenum stage, const toolchain::ShaderSource& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.text.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint isCompiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &isCompiled);
  if (isCompiled == 0) {
    std::array<char, 4096> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    throw std::runtime_error("Mesa refuses " + source.name + ": " + log.data());
  }
  glAttachShader(program, shader);
}

GLint programValue(GLuint program, GLenum name) {
  GLint value = 0;
  glGetProgramiv(program, name, &value);
  return value;
}

}  // namespace

struct MesaProgram::Uniform {
  std::string name;  // the draw's
  GLenum type = 0;
  GLint elements = 0;  // up to the last that is used
  bool isArray = false;
  std::vector<GLint> locations;
  GLint block = -1, offset = 0, arrayStride = 0, matrixStride = 0, isRowMajor = 0;

  [[nodiscard]] bool isSampler() const { return type == GL_SAMPLER_2D || type == GL_SAMPLER_CUBE; }
};

MesaProgram::MesaProgram(const toolchain::ShaderSources& sources) : program_(glCreateProgram()) {
  attach(program_, GL_VERTEX_SHADER, sources.vertex);
  if (sources.geometry) attach(program_, GL_GEOMETRY_SHADER, *sources.geometry);
  attach(program_, GL_FRAGMENT_SHADER, sources.fragment);
  glLinkProgram(program_);
  if (programValue(program_, GL_LINK_STATUS) == 0) {
    std::array<char, 4096> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    throw std::runtime_error("Mesa cannot link " + sources.vertex.name + ": " + log.data());
  }
  blocks_.resize(programValue(program_, GL_ACTIVE_UNIFORM_BLOCKS));
  glGenBuffers(blocks_.size(), blocks_.data());

  // OpenGL keeps a uniform from one draw to the next, and a scene does not.
  const auto getUniform =
      reinterpret_cast<PFNGLGETUNIFORMDVPROC>(OSMesaGetProcAddress("glGetUniformdv"));
  for (GLint i = 0; i < programValue(program_, GL_ACTIVE_UNIFORMS); ++i) {
    const Uniform uniform = uniformAt(i);
    if (uniform.block >= 0 || uniform.isSampler()) continue;
    const Type type = typeOf(uniform.type);
    std::vector<double>& values = initialisers_[uniform.name];
    for (const GLint location : uniform.locations) {
      std::array<double, 16> element{};
      getUniform(program_, location, element.data());
      values.insert(values.end(), element.begin(), element.begin() + type.rows * type.columns);
    }
  }
}

MesaProgram::Uniform MesaProgram::uniformAt(GLuint index) const {
  Uniform uniform;
  std::array<char, 256> name{};
  glGetActiveUniform(program_, index, name.size(), nullptr, &uniform.elements, &uniform.type,
                     name.data());
  uniform.name = name.data();
  uniform.isArray = uniform.name.ends_with("[0]");
  if (uniform.isArray) uniform.name.resize(uniform.name.size() - 3);
  for (GLint i = 0; i < uniform.elements; ++i) {
    const std::string suffix = uniform.isArray ? '[' + std::to_string(i) + ']' : "";
    uniform.locations.push_back(glGetUniformLocation(program_, (uniform.name + suffix).c_str()));
  }
  glGetActiveUniformsiv(program_, 1, &index, GL_UNIFORM_BLOCK_INDEX, &uniform.block);
  if (uniform.block < 0) return uniform;

  glGetActiveUniformsiv(program_, 1, &index, GL_UNIFORM_OFFSET, &uniform.offset);
  glGetActiveUniformsiv(program_, 1, &index, GL_UNIFORM_ARRAY_STRIDE, &uniform.arrayStride);
  glGetActiveUniformsiv(program_, 1, &index, GL_UNIFORM_MATRIX_STRIDE, &uniform.matrixStride);
  glGetActiveUniformsiv(program_, 1, &index, GL_UNIFORM_IS_ROW_MAJOR, &uniform.isRowMajor);
  glGetActiveUniformBlockName(program_, uniform.block, name.size(), nullptr, name.data());
  const std::string prefix = std::string(name.data()) + '.';
  if (uniform.name.starts_with(prefix)) uniform.name.erase(0, prefix.size());
  return uniform;
}

void MesaProgram::use(const scene::Scene& scene, const scene::Draw& draw,
                      const std::vector<GLuint>& textures) {
  glUseProgram(program_);
  setAttributes(scene, draw);
  for (GLuint i = 0; i < blocks_.size(); ++i) {
    GLint size = 0;
    glGetActiveUniformBlockiv(program_, i, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    glUniformBlockBinding(program_, i, i);
    glBindBufferBase(GL_UNIFORM_BUFFER, i, blocks_[i]);
    glBufferData(GL_UNIFORM_BUFFER, size, std::vector<char>(size).data(), GL_STATIC_DRAW);
  }
  GLint unit = 0;
  for (GLint i = 0; i < programValue(program_, GL_ACTIVE_UNIFORMS); ++i) {
    const Uniform uniform = uniformAt(i);
    const auto given = draw.uniforms.find(uniform.name);
    const bool isGiven = given != draw.uniforms.end();
    if (uniform.isSampler()) {
      const bool isCube = uniform.type == GL_SAMPLER_CUBE;
      using Kind = toolchain::Uniform::Kind;
      const auto count = static_cast<unsigned>(uniform.elements);
      const toolchain::Uniform sampler{uniform.name, isCube ? Kind::SamplerCube : Kind::Sampler2d,
                                       2 * count, count};
      for (unsigned element = 0; element < count; ++element) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(isCube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D,
                      textures[scene::textureFor(scene, draw, sampler, element)]);
        glUniform1i(uniform.locations[element], unit++);
      }
    } else if (uniform.block < 0) {
      setPlain(uniform, isGiven ? given->second : initialisers_.at(uniform.name));
    } else if (isGiven) {
      setInBlock(uniform, given->second);
    }
  }
}

void MesaProgram::setAttributes(const scene::Scene& scene, const scene::Draw& draw) const {
  for (GLuint location = 0; location < WL_MAX_ATTRIBUTES; ++location) {
    glDisableVertexAttribArray(location);
  }
  for (GLint i = 0; i < programValue(program_, GL_ACTIVE_ATTRIBUTES); ++i) {
    std::array<char, 256> name{};
    GLint size = 0;
    GLenum type = 0;
    glGetActiveAttrib(program_, i, name.size(), nullptr, &size, &type, name.data());
    const GLint location = glGetAttribLocation(program_, name.data());
    if (location < 0) continue;  // gl_VertexID
    const auto [scalar, rows, columns, setMatrix] = typeOf(type);
    const scene::Attribute& attribute = scene.meshes[draw.mesh].attributes[scene::attributeFor(
        scene, draw, {name.data(), location, rows, scalar != GL_FLOAT})];
    const std::vector<std::uint32_t> words = scene::attributeWords(attribute, scalar != GL_FLOAT);
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, words.size() * 4, words.data(), GL_STATIC_DRAW);
    if (scalar == GL_FLOAT) {
      glVertexAttribPointer(location, attribute.components, scalar, GL_FALSE, 0, nullptr);
    } else {
      glVertexAttribIPointer(location, attribute.components, scalar, 0, nullptr);
    }
    glEnableVertexAttribArray(location);
  }
}

void MesaProgram::setPlain(const Uniform& uniform, const std::vector<double>& values) const {
  const Type type = typeOf(uniform.type);
  if (values.size() < uniform.elements * type.rows * type.columns) {
    throw std::runtime_error("too few numbers for the uniform " + uniform.name);
  }
  const GLint location = uniform.locations[0];
  if (type.scalar == GL_INT) {
    std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv}[type.rows - 1](
        location, uniform.elements, std::vector<GLint>(values.begin(), values.end()).data());
  } else if (type.scalar == GL_UNSIGNED_INT) {
    std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv}[type.rows - 1](
        location, uniform.elements, std::vector<GLuint>(values.begin(), values.end()).data());
  } else if (const std::vector<GLfloat> floats(values.begin(), values.end()); type.setMatrix) {
    type.setMatrix(location, uniform.elements, GL_FALSE, floats.data());
  } else {
    std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}[type.rows - 1](
        location, uniform.elements, floats.data());
  }
}

void MesaProgram::setInBlock(const Uniform& uniform, const std::vector<double>& values) const {
  const Type type = typeOf(uniform.type);
  glBindBuffer(GL_UNIFORM_BUFFER, blocks_[uniform.block]);
  const unsigned perElement = type.rows * type.columns;
  for (unsigned i = 0; i < uniform.elements * perElement; ++i) {
    const unsigned row = i % type.rows;
    const unsigned column = i % perElement / type.rows;
    const unsigned inElement = uniform.isRowMajor != 0 ? row * uniform.matrixStride + column * 4
                                                       : column * uniform.matrixStride + row * 4;
    const std::uint32_t word = type.scalar == GL_FLOAT
                                   ? std::bit_cast<std::uint32_t>(static_cast<float>(values.at(i)))
                                   : static_cast<std::uint32_t>(std::llround(values.at(i)));
    glBufferSubData(GL_UNIFORM_BUFFER,
                    uniform.offset + i / perElement * uniform.arrayStride + inElement, 4, &word);
  }
}

}  // namespace warploom::test
