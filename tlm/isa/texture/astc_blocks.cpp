#include "tlm/isa/texture/astc_blocks.hpp"

#include <array>
#include <bit>

namespace warploom::isa {

// Recently decoded blocks, found by their bits.
class AstcBlocks::OfShape {
 public:
  struct BlockBits {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    bool operator==(const BlockBits&) const = default;
  };

  explicit OfShape(AstcShape shape)
      : shape_(shape),
        codec_(shape, AstcCodec::Use::Decompress),
        blocks_(kPlaces),
        texels_(kPlaces * shape.width * shape.height) {
    // Every place starts with the block of zeros, which is only ever sought at the first.
    decode(0);
  }

  [[nodiscard]] AstcShape shape() const { return shape_; }

  const std::uint32_t* texelsOf(const BlockBits& block) {
    constexpr std::uint64_t kMixer = 0x9e37'79b9'7f4a'7c15;
    const std::size_t place = ((block.low * kMixer) ^ block.high) * kMixer >> (64 - kPlaceBits);
    if (blocks_[place] != block) {
      blocks_[place] = block;
      decode(place);
    }
    return texelsAt(place);
  }

 private:
  static constexpr unsigned kPlaceBits = 15;
  static constexpr std::size_t kPlaces = std::size_t{1} << kPlaceBits;

  std::uint32_t* texelsAt(std::size_t place) {
    return &texels_[place * shape_.width * shape_.height];
  }

  void decode(std::size_t place) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(BlockBits)>>(blocks_[place]);
    codec_.decompress(bytes, shape_.width, shape_.height,
                      reinterpret_cast<std::uint8_t*>(texelsAt(place)));
  }

  AstcShape shape_;
  AstcCodec codec_;
  std::vector<BlockBits> blocks_;
  std::vector<std::uint32_t> texels_;
};

AstcBlocks::AstcBlocks() = default;
AstcBlocks::~AstcBlocks() = default;

AstcBlocks::OfShape& AstcBlocks::of(AstcShape shape) {
  for (const std::unique_ptr<OfShape>& decoded : shapes_) {
    if (decoded->shape() == shape) return *decoded;
  }
  return *shapes_.emplace_back(std::make_unique<OfShape>(shape));
}

void AstcBlocks::decodeTaps(AstcShape shape, const Footprints& footprints) {
  OfShape& decoded = of(shape);
  for (unsigned index = 0; index < footprints.tapCount(); ++index) {
    const Access& tap = footprints.taps[index];
    for (const unsigned lane : BitsOf(tap.mask)) {
      const auto word = [&](unsigned row) {
        return std::uint64_t{tap.result[row * tap.lanes + lane]};
      };
      const OfShape::BlockBits block{word(0) | word(1) << 32, word(2) | word(3) << 32};
      tap.result[lane] = decoded.texelsOf(block)[footprints.inBlock[index][lane]];
    }
  }
}

}  // namespace warploom::isa
