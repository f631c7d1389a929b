#include "platform/cuda/error.hpp"

#include <set>

#include "io/messages.hpp"

namespace warploom::cuda {
namespace {

bool isNew(const std::string& message) {
  static auto& printed = *new std::set<std::string>;  // never destroyed: exit handlers print too
  return printed.insert(message).second;
}

}  // namespace

void checkFlags(unsigned flags, unsigned known) {
  if ((flags & ~known) != 0) fail(cudaErrorInvalidValue, "unknown flags {:#x}", flags & ~known);
}

void printError(const std::string& message) {
  if (isNew(message)) io::tellError(message);
}

void printWarning(const std::string& message) {
  if (isNew(message)) io::tellWarning(message);
}

}  // namespace warploom::cuda
