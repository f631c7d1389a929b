#include "tlm/isa/texture/bilinear_quad.hpp"

namespace warploom::isa {
namespace {

using Ints = std::int32_t __attribute__((vector_size(16)));
using Words = std::uint32_t __attribute__((vector_size(16)));
using Floats = float __attribute__((vector_size(16)));
using Longs = std::uint64_t __attribute__((vector_size(16)));
using FourDoubles = double __attribute__((vector_size(32)));

// In texels. Up to here a float divides indices exactly, and 256ths of a texel fit a word.
constexpr std::uint32_t kFarthest = 1U << 21;

struct Division {
  Ints quotient;  // toward zero
  Ints remainder;
};

Division divide(Ints dividend, int divisor) {
  const auto exact = __builtin_convertvector(dividend, Floats);
  const auto quotient = __builtin_convertvector(exact / static_cast<float>(divisor), Ints);
  const Floats whole = __builtin_convertvector(quotient, Floats) * static_cast<float>(divisor);
  return {quotient, __builtin_convertvector(exact - whole, Ints)};
}

Ints modulo(Ints index, int period) {
  if ((period & (period - 1)) == 0) return index & (period - 1);
  const Ints rest = divide(index, period).remainder;
  return rest + ((rest < 0) & period);
}

Ints confine(Ints index, const TexelAxis& axis) {
  const auto size = static_cast<int>(axis.size());
  if (axis.addressMode() == WL_ADDRESS_WRAP) return modulo(index, size);
  if (axis.addressMode() == WL_ADDRESS_CLAMP) return index < size ? index & (index > 0) : size - 1;
  const Ints inPair = modulo(index, 2 * size);
  return inPair < size ? inPair : 2 * size - 1 - inPair;
}

// In 256ths of a texel, from the centre of the first.
Ints fixedPoint(Floats coordinates, const TexelAxis& axis) {
  const FourDoubles exact =
      __builtin_convertvector(coordinates, FourDoubles) * (axis.scale() * kWholeWeight) + 0.5;
  const auto truncated = __builtin_convertvector(exact, Ints);
  const auto lost =
      __builtin_convertvector(exact - __builtin_convertvector(truncated, FourDoubles), Floats);
  return truncated + (lost < 0) - int{kWholeWeight / 2};
}

// The two terms of wlTiledOffset.
Words columnOffset(Ints column, unsigned elementBytes) {
  const Words x = std::bit_cast<Words>(column) << lowestBit(elementBytes);
  return x / unsigned{WL_TILE_WIDTH} * unsigned{WL_TILE_BYTES} +
         (x & unsigned{WL_SECTOR_WIDTH}) * unsigned{WL_SECTOR_HEIGHT} +
         x % unsigned{WL_SECTOR_WIDTH};
}
Words rowOffset(Ints row, std::uint32_t pitch) {
  const auto y = std::bit_cast<Words>(row);
  const Words inTile = y % unsigned{WL_TILE_HEIGHT};
  const Words inSector = y % unsigned{WL_SECTOR_HEIGHT};
  return (y - inTile) * pitch + (inTile - inSector) * unsigned{WL_TILE_WIDTH} +
         inSector * unsigned{WL_SECTOR_WIDTH};
}

void storeAddresses(std::uint64_t* addresses, std::uint64_t base, Words offsets) {
  const std::array pairs{
      std::bit_cast<Longs>(__builtin_shufflevector(offsets, Words{}, 0, 4, 1, 5)) + base,
      std::bit_cast<Longs>(__builtin_shufflevector(offsets, Words{}, 2, 6, 3, 7)) + base};
  std::memcpy(addresses, pairs.data(), sizeof pairs[0]);
  std::memcpy(addresses + 2, &pairs[1], sizeof pairs[1]);
}

}  // namespace

bool suitsBilinearQuads(const WlTexture& texture) {
  return texture.layout == WL_TEXTURE_TILED && texture.addressModes[0] != WL_ADDRESS_BORDER &&
         texture.addressModes[1] != WL_ADDRESS_BORDER &&
         std::max(texture.width, texture.height) < kFarthest &&
         texture.pitch >= wlTiledPitch(&texture, texture.width) &&
         wlTextureLevel(&texture, 0).sliceBytes >> 32 == 0;
}

[[gnu::flatten]] bool locateBilinearQuad(const WlTexture& texture, std::span<const Mipmap> levels,
                                         const WarpCoordinates& coordinates, unsigned firstLane,
                                         Footprints& footprints) {
  const auto along = [&](unsigned axis) {
    const LaneCoordinates* quad = &coordinates[firstLane];
    return std::bit_cast<Floats>(Words{quad[0][axis], quad[1][axis], quad[2][axis], quad[3][axis]});
  };
  const auto isNear = [&](Floats at, unsigned axis) {
    const Floats position = at * static_cast<float>(levels[0].axes[axis].scale());
    return position * position < static_cast<float>(kFarthest) * kFarthest;
  };
  const Floats s = along(0);
  const Floats t = along(1);
  const auto near = std::bit_cast<Longs>(isNear(s, 0) & isNear(t, 1));
  if (~(near[0] & near[1]) != 0) return false;

  const bool hasBlocks = texture.kind == WL_TEXEL_ASTC;
  for (unsigned which = 0; which < levels.size(); ++which) {
    const Mipmap& level = levels[which];
    const Ints x = fixedPoint(s, level.axes[0]);
    const Ints y = fixedPoint(t, level.axes[1]);
    std::array<Division, 2> columns, rows;
    std::array<Words, 2> across, up;
#pragma GCC unroll 2
    for (int side = 0; side < 2; ++side) {
      columns[side] = {confine((x >> kWeightBits) + side, level.axes[0]), Ints{}};
      rows[side] = {confine((y >> kWeightBits) + side, level.axes[1]), Ints{}};
      if (hasBlocks) {
        columns[side] = divide(columns[side].quotient, texture.blockWidth);
        rows[side] = divide(rows[side].quotient, texture.blockHeight);
      }
      across[side] = columnOffset(columns[side].quotient, wlElementBytes(&texture));
      up[side] = rowOffset(rows[side].quotient, level.pitch);
    }
#pragma GCC unroll 4
    for (unsigned corner = 0; corner < 4; ++corner) {
      const unsigned tap = 4 * which + corner;
      storeAddresses(&footprints.taps[tap].address[firstLane], level.address,
                     across[corner & 1] + up[corner >> 1]);
      if (!hasBlocks) continue;
      const Ints inBlock =
          columns[corner & 1].remainder + rows[corner >> 1].remainder * int{texture.blockWidth};
      for (unsigned lane = 0; lane < kQuadLanes; ++lane)
        footprints.inBlock[tap][firstLane + lane] = inBlock[lane];
    }
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < kQuadLanes; ++lane) {
      footprints.blends[firstLane + lane].inLevel[which] = {static_cast<std::uint8_t>(x[lane]),
                                                            static_cast<std::uint8_t>(y[lane])};
    }
  }
  return true;
}

}  // namespace warploom::isa
