#pragma once

#include "tlm/graphics/index_reader.hpp"
#include "tlm/graphics/shader_queue.hpp"
#include "tlm/graphics/stream.hpp"
#include "tlm/graphics/vertex_batcher.hpp"

namespace warploom::graphics {

struct VertexJob : ShaderJob {
  std::vector<Corners> primitives;
  std::vector<std::uint32_t> attributes;  // as they are read, vertex after vertex
  unsigned missing = 0;
};

// Gathers the draws' primitives into batches, fetches their vertices, has them shaded, and hands
// the batches on in their order.
class InputAssembler : public Unit {
 public:
  Fetcher fetcher;
  ShaderQueue<VertexJob> shaders;
  StreamOut<Primitives> output;

  InputAssembler(const sc_core::sc_module_name& name, Frame& frame);

 private:
  void begin() override;
  void work() override;
  void gather();
  bool fillBatch(const IndexReader::Chunk& chunk);
  void closeBatch(const Draw& draw);
  static bool layOut(VertexJob& job);
  void handOn();

  IndexReader indices_;
  unsigned position_ = 0;  // in the reader's oldest chunk
  PrimitiveFinder finder_;
  VertexBatcher batcher_;
  Pace pace_;
  bool hasEnded_ = true;
};

}  // namespace warploom::graphics
