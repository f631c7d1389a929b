// The grammar, from the top down. All of it throws SourceError.
#pragma once

#include <string_view>
#include <vector>

#include "toolchain/ptx/lexer.hpp"
#include "toolchain/ptx/syntax.hpp"

namespace warploom::toolchain::ptx {

// The result points into `text`.
Module parseModule(std::string_view text);

// From the opening brace; the function's parameters are known already.
void parseBody(Lexer& lexer, Module& module, Function& function);

bool atDeclaration(const Lexer& lexer);

// From the state space to the semicolon. The module keeps what is returned.
std::vector<const Declaration*> parseDeclarations(Lexer& lexer, Module& module, bool isExtern);
const Declaration* parseParameter(Lexer& lexer, Module& module);

}  // namespace warploom::toolchain::ptx
