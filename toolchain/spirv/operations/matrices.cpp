#include <spirv/unified1/GLSL.std.450.h>

#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

struct Matrix {
  Words words;  // column by column
  std::size_t rows;

  [[nodiscard]] std::size_t columns() const { return words.size() / rows; }
  [[nodiscard]] std::span<const Operand> column(std::size_t index) const {
    return std::span(words).subspan(index * rows, rows);
  }
  [[nodiscard]] Matrix transposed() const {
    Matrix result{{}, columns()};
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t at = 0; at < columns(); ++at) result.words.push_back(column(at)[row]);
    }
    return result;
  }
  [[nodiscard]] Matrix without(std::size_t droppedColumn, std::size_t droppedRow) const {
    Matrix result{{}, rows - 1};
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (at / rows != droppedColumn && at % rows != droppedRow) result.words.push_back(words[at]);
    }
    return result;
  }
};

// A vector is one column.
Matrix matrixOf(Operation& in, Id id) {
  const Type& type = in.module.typeOf(id);
  return {in.valueOf(id), type.kind == Type::Kind::Matrix ? type.element->words : type.words};
}

Matrix product(Maths& emit, const Matrix& a, const Matrix& b) {
  const Matrix rows = a.transposed();
  Matrix result{{}, a.rows};
  for (std::size_t column = 0; column < b.columns(); ++column) {
    for (std::size_t row = 0; row < a.rows; ++row) {
      result.words.push_back(emit.dot(rows.column(row), b.column(column)));
    }
  }
  return result;
}

// A * B * v is computed as A * (B * v), which leaves the product of the matrices dead.
Matrix transform(Operation& in, Id matrix, const Matrix& vector) {
  const Instruction& maker = in.module.definition(matrix);
  if (maker.op != SpvOpMatrixTimesMatrix || in.emit.isPrecise()) {
    return product(in.emit, matrixOf(in, matrix), vector);
  }
  return transform(in, maker.operands[0], transform(in, maker.operands[1], vector));
}

Operand determinant(Maths& emit, const Matrix& matrix);

// The back end shares the minors that these have in common.
Words cofactors(Maths& emit, const Matrix& matrix, std::size_t column) {
  Words result;
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    const Operand minor = determinant(emit, matrix.without(column, row));
    result.push_back((column + row) % 2 == 0 ? minor : ir::negated(minor));
  }
  return result;
}

Operand determinant(Maths& emit, const Matrix& matrix) {
  if (matrix.rows == 1) return matrix.words[0];
  return emit.dot(matrix.column(0), cofactors(emit, matrix, 0));
}

Words inverse(Maths& emit, const Matrix& matrix) {
  const Operand scale = emit.sfu(isa::Opcode::Rcp, determinant(emit, matrix));
  Matrix result{{}, matrix.rows};
  for (std::size_t column = 0; column < matrix.rows; ++column) {
    const Words scaled = emit.scaled(cofactors(emit, matrix, column), scale);
    result.words.insert(result.words.end(), scaled.begin(), scaled.end());
  }
  return result.transposed().words;
}

}  // namespace

Result computeWithMatrices(Operation& in) {
  const auto argument = [&](unsigned index) { return matrixOf(in, in.operands[index]); };
  const auto multiply = [&](const Matrix& left, bool transposesRight) {
    return product(in.emit, left, transposesRight ? argument(1).transposed() : argument(1)).words;
  };
  switch (in.op()) {
    case SpvOpTranspose: return argument(0).transposed().words;
    case SpvOpMatrixTimesVector: return transform(in, in.operands[0], argument(1)).words;
    case SpvOpVectorTimesMatrix: return multiply(argument(0).transposed(), false);
    case SpvOpMatrixTimesMatrix: return multiply(argument(0), false);
    case SpvOpOuterProduct: return multiply(argument(0), true);
    case SpvOpExtInst:
      if (in.extendedOp() == GLSLstd450Determinant) return Words{determinant(in.emit, argument(0))};
      if (in.extendedOp() == GLSLstd450MatrixInverse) return inverse(in.emit, argument(0));
      return std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace warploom::toolchain::spirv
