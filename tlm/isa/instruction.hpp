// One machine instruction, as the toolchain writes it and the decoder returns it.
// Enumerator values are encoded in kernels: append, never reorder.
#pragma once

#include <array>
#include <cstdint>

namespace warploom::isa {

inline constexpr unsigned kVersion = 1;

inline constexpr unsigned kZeroRegister = 255;  // Reads zero at any width; writes are dropped.
inline constexpr unsigned kPredicates = 7;
inline constexpr unsigned kTruePredicate = 7;  // Reads true; writes are dropped.

// A program counter counts 64-bit words from the start of the kernel.
using Pc = std::uint32_t;
inline constexpr unsigned kWordBytes = 8;
inline constexpr Pc kNoPc = (1U << 20) - 1;  // Also the limit of a kernel's length.

// Shared memory starts with a reserved header, then the kernel's arguments.
inline constexpr unsigned kParameterOffset = 16;

// A generic address inside one of these windows means that space; any other is global.
inline constexpr std::uint32_t kSharedWindow = 0x0100'0000;
inline constexpr std::uint32_t kLocalWindow = 0x0200'0000;
inline constexpr std::uint32_t kWindowBytes = 0x0100'0000;

// d and pd are dst[0] and dst[1], or pd is dst[0] where there is no d; a, b and c are src[0..2].
enum class Opcode : std::uint8_t {
  Nop,
  Mov,     // d = a
  Sel,     // d = c ? a : b, c a predicate
  Iadd,    // d = a + b
  Iaddc,   // d = a + b + c, c a predicate; pd = carry out. Negate inverts the bits.
  Imad16,  // d = half(a) * half(b) + c, unsigned halves chosen by highA and highB
  Imad24,  // d = a * b + c on the low 24 bits of a and b; high takes bits 47..16 of the product
  Imad,    // d = a * b + c; high takes bits 63..32 of the product
  Imin,
  Imax,
  Isad,  // d = |a - b| + c
  And,   // And, Or, Xor: negate inverts the bits
  Or,
  Xor,
  Shl,    // Shl, Shr: b is unsigned, and more than 32 counts as 32
  Shr,    // arithmetic when type is S32
  Isetp,  // pd = (a compare b) logic c
  Plop,   // pd = a logic b, all predicates
  Fadd,
  Fmul,
  Fmad,  // Tesla's a * b + c: truncated product, denormals always flushed
  Ffma,  // IEEE fused a * b + c
  Fmin,
  Fmax,
  Fsetp,
  Dadd,
  Dmul,
  Dfma,
  Dmin,
  Dmax,
  Dsetp,
  Cvt,  // d:type = a:sourceType as PTX's cvt; narrow integer results are extended to 32 bits
  Rcp,
  Rsq,
  Lg2,
  Ex2,
  Sin,  // Sin, Cos: a counts whole turns
  Cos,
  Vote,   // over active lanes: d = ballot of predicate a, pd = a reduced by logic (Xor: uniform)
  Shfl,   // d, pd = PTX's shfl of a, with lane b and clamp and segment mask c
  Ld,     // d = [a]
  St,     // [a] = b
  Atom,   // d = [a]; [a] = atomic([a], b). Cas stores c if [a] equals b.
  Fence,  // unless inBlock, waits for the warp's earlier accesses, and empties the L1
  Bar,    // waits for the block at barrier a, an immediate below kBarriers
  Bra,    // guarded lanes go to a; lanes that part here meet again at b (kNoPc: never)
  Exit,
  Trap,
  // Barrier a modulo kBarriers, which opens when b threads have arrived; 0 means the whole block.
  Bsync,    // arrives and waits
  Barrive,  // arrives and goes on
  Tex,      // d = the first channels of the texture that [a] describes, at the coordinates b
  Call,     // guarded lanes go to a; the path goes on when all of them have returned
  Ret,      // outside any call it is Exit
  Ipa,      // d = b times the plane at offset a of the lane's primitive, taken at the lane's pixel
  Ddx,      // d = a of the quad's right lane less a of its left one, in the lane's row
  Ddy,      // d = a of the upper lane less a of the lower one, in the lane's column
  Hadd,     // Hadd, Hmul, Hfma: IEEE half precision, on both halves of each word
  Hmul,
  Hfma,
  Popc,  // d = the number of bits that are set in a
  // These two first wait for the live lanes that the mask in their last source does not exclude.
  Shfls,  // Shfl, with the lane in bits 0 to 4 of b, and what Shfl has in c above bit 7
  Votes,  // Vote, over those lanes
  // The lanes of a warp hold a matrix between them, as fragments.
  Mma,    // d = a * b + c
  Ldm,    // d = one, two or four matrices of 8 by 8 halves, whose rows the lanes' [a] name
  Stm,    // the reverse, from b
  Wgset,  // names the matrices a and b of the Wgmmas that follow
  Wgmma,  // asynchronously, d = a + the next 8 columns of their product, if the predicate b says so
  Commit,   // closes the warp's open group of asynchronous operations
  Await,    // waits until no more than its latest a groups are under way
  Cpa,      // asynchronously, shared memory at b = the first c bytes of [a], then zeros
  Bulk,     // asynchronously, copies bytes between global and shared memory
  Tma,      // the same for a box of the tensor that [a] describes
  Mbar,     // d, pd = an operation with b on the mbarrier at [a]
  Carrive,  // arrives at the cluster's barrier
  Cwait,    // waits for it
  Count
};

constexpr bool isShuffle(Opcode opcode) {
  return opcode == Opcode::Shfl || opcode == Opcode::Shfls;
}

inline constexpr unsigned kBarriers = 16;

enum class Special : std::uint8_t {
  ThreadX,
  ThreadY,
  ThreadZ,
  BlockSizeX,
  BlockSizeY,
  BlockSizeZ,
  BlockX,
  BlockY,
  BlockZ,
  GridSizeX,
  GridSizeY,
  GridSizeZ,
  Lane,
  Warp,  // within the block
  Sm,
  ClockLow,
  ClockHigh,
  GlobalsLow,
  GlobalsHigh,  // address of the module's __device__ variables
  ConstantsLow,
  ConstantsHigh,  // global address of constant memory's first byte
  DynamicSharedBytes,
  SharedBytes,  // all that the block has
  Grid,         // the launch's serial number
  LocalBytes,   // all that a thread has
  // A byte each, from the lowest: the cluster's size along that axis, the block's place along it,
  // the block's rank, and the cluster's blocks.
  ClusterSizeX,
  ClusterSizeY,
  ClusterSizeZ,
  Count
};

enum class OperandKind : std::uint8_t {
  None,
  Register,   // index; 2 or 4 registers from an index aligned alike where the operand is wider
  Predicate,  // index
  Immediate,  // value; as a double it is the high word, over a low word of zero
  Special,    // value
  Target,     // value, a Pc
  // Memory at register index plus the signed byte offset in value.
  Constant,
  Shared,
  Local,
  Global,
  Generic,
};

struct Operand {
  OperandKind kind = OperandKind::None;
  std::uint8_t index = 0;
  bool negate = false;  // Applied after absolute. On a predicate it means "not".
  bool absolute = false;
  std::uint32_t value = 0;

  bool operator==(const Operand&) const = default;
  [[nodiscard]] constexpr bool isMemory() const { return kind >= OperandKind::Constant; }
};

constexpr Operand reg(unsigned index) {
  return {.kind = OperandKind::Register, .index = static_cast<std::uint8_t>(index)};
}
constexpr Operand predicate(unsigned index, bool negate = false) {
  return {
      .kind = OperandKind::Predicate, .index = static_cast<std::uint8_t>(index), .negate = negate};
}
constexpr Operand immediate(std::uint32_t value) {
  return {.kind = OperandKind::Immediate, .value = value};
}
constexpr Operand special(Special which) {
  return {.kind = OperandKind::Special, .value = static_cast<std::uint32_t>(which)};
}
constexpr Operand target(Pc pc) {
  return {.kind = OperandKind::Target, .value = pc};
}
constexpr Operand memory(OperandKind space, unsigned base, std::int32_t offset = 0) {
  return {.kind = space,
          .index = static_cast<std::uint8_t>(base),
          .value = static_cast<std::uint32_t>(offset)};
}

// No instruction has the type Bf16: it is for the reductions that the TMA sends to memory.
enum class Type : std::uint8_t { U32, S32, U8, S8, U16, S16, U64, S64, F16, F32, F64, B128, Bf16 };
enum class Rounding : std::uint8_t { Nearest, Zero, Down, Up };
// The U forms are also true when either operand is NaN.
enum class Compare : std::uint8_t {
  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,
  EqU,
  NeU,
  LtU,
  LeU,
  GtU,
  GeU,
  Num,
  Nan
};
enum class Logic : std::uint8_t { And, Or, Xor };
enum class Atomic : std::uint8_t { Add, Min, Max, Inc, Dec, And, Or, Xor, Exch, Cas };
enum class Shuffle : std::uint8_t { Index, Up, Down, Butterfly };
// A layered shape's coordinates end with the layer, an integer.
enum class Shape : std::uint8_t { Line, Plane, Volume, Cube, Lines, Planes, Cubes };
// A gather gives one channel of each of the four texels that a linear filter would blend.
enum class Gather : std::uint8_t { None, Red, Green, Blue, Alpha };
// Which mipmap level a fetch reads: the first, the one that its quad's coordinates call for, that
// plus a bias, or a given one. A bias or a given level is the fourth register of the coordinates.
enum class Level : std::uint8_t { Base, Implicit, Biased, Explicit };
// What a matrix that is multiplied holds.
enum class Element : std::uint8_t { F16, Bf16, Tf32, S8, U8, E4m3, E5m2, F64, S4, U4, B1 };
// The rows and columns of a product, and the bytes of its inner dimension.
enum class Tile : std::uint8_t {
  M16N8K32,
  M16N8K16,
  M8N8,      // 16 bytes, or four doubles
  QuadPairs  // four products of 8 by 8, over four halves
};
// Where a Wgset finds its matrix a.
enum class Source : std::uint8_t { Descriptor, Registers };
// Asynchronous operations of these kinds are committed and awaited apart. A bulk copy is in two
// groups, of which BulkReads is complete once the source has been read.
enum class Group : std::uint8_t { Copies, Bulk, BulkReads, Matrices };
inline constexpr unsigned kGroupKinds = 4;
enum class Transfer : std::uint8_t { Load, Multicast, Store, Reduce, Prefetch, BetweenBlocks };
enum class Mbarrier : std::uint8_t {
  Initialise,
  Invalidate,
  Arrive,
  Drop,           // arrives, and is not expected again
  Expect,         // b more bytes
  Complete,       // b bytes have come
  Test,           // whether the latest phase of parity b, which may be a token, is over
  Try,            // the same, but first it may wait a while: at most c ns, unless that is 0
  AfterCopies,    // holds the phase open until the lane's Cpas have landed
  ArriveOnCopies  // arrives once they have
};

constexpr unsigned bytesOf(Type type) {
  switch (type) {
    case Type::U8:
    case Type::S8: return 1;
    case Type::U16:
    case Type::S16:
    case Type::F16:
    case Type::Bf16: return 2;
    case Type::U64:
    case Type::S64:
    case Type::F64: return 8;
    case Type::B128: return 16;
    default: return 4;
  }
}

// Those that an opcode's table row does not list stay at their defaults.
struct Modifiers {
  Type type = Type::U32;
  Type sourceType = Type::U32;
  Rounding rounding = Rounding::Nearest;
  Compare compare = Compare::Eq;
  Logic logic = Logic::And;
  Atomic atomic = Atomic::Add;
  Shuffle shuffle = Shuffle::Index;
  bool flush = false;     // fp32 denormal inputs and results become zero
  bool saturate = false;  // floats clamp to [0, 1], integers to their type
  bool integral = false;  // a float-to-float Cvt rounds to a whole number
  bool high = false;
  bool highA = false;
  bool highB = false;
  bool wideAddress = false;  // the base of a Global or Generic operand is a register pair
  bool isVolatile = false;
  Shape shape = Shape::Line;
  Gather gather = Gather::None;
  Level level = Level::Base;
  bool inBlock = false;  // a Fence that only the warp's own block needs
  bool skipsL1 = false;
  Element elementA = Element::F16;
  Element elementB = Element::F16;
  Tile tile = Tile::M16N8K32;
  Source source = Source::Descriptor;
  bool transposeA = false;
  bool transposeB = false;
  bool negate = false;  // the product of two matrices
  Group group = Group::Copies;
  Transfer transfer = Transfer::Load;
  Mbarrier mbarrier = Mbarrier::Initialise;

  bool operator==(const Modifiers&) const = default;
};

// Every operand that the opcode's table row lists is present: an unwanted result goes to the zero
// register or the true predicate.
struct Instruction {
  Opcode opcode = Opcode::Nop;
  std::array<Operand, 2> dst{};
  std::array<Operand, 3> src{};
  Modifiers modifiers{};
  Operand guard = predicate(kTruePredicate);

  bool operator==(const Instruction&) const = default;
};

}  // namespace warploom::isa
