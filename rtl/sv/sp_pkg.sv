// The control word, and what each step of a lane hands to the next. See docs/rtl.md.
package sp_pkg;

  // Numbered as the instruction set's opcodes.
  typedef enum logic [4:0] {
    OpMov    = 5'd1,
    OpSel    = 5'd2,
    OpIadd   = 5'd3,
    OpIaddc  = 5'd4,
    OpImad16 = 5'd5,
    OpImad24 = 5'd6,
    OpImad   = 5'd7,
    OpImin   = 5'd8,
    OpImax   = 5'd9,
    OpIsad   = 5'd10,
    OpAnd    = 5'd11,
    OpOr     = 5'd12,
    OpXor    = 5'd13,
    OpShl    = 5'd14,
    OpShr    = 5'd15,
    OpIsetp  = 5'd16,
    OpPlop   = 5'd17,
    OpFadd   = 5'd18,
    OpFmul   = 5'd19,
    OpFmad   = 5'd20,
    OpFfma   = 5'd21,
    OpFmin   = 5'd22,
    OpFmax   = 5'd23,
    OpFsetp  = 5'd24
  } opcode_e;

  typedef enum logic [1:0] {
    RoundNearest,
    RoundZero,
    RoundDown,
    RoundUp
  } rounding_e;

  typedef enum logic [1:0] {
    LogicAnd,
    LogicOr,
    LogicXor
  } logic_e;

  // Bits 24 to 0 of op_i. rtl/control_word.cpp writes the same layout.
  typedef struct packed {
    logic_e     combine;
    logic [3:0] relations;  // a comparison holds if {unordered, greater, equal, less}
    logic       high_b;
    logic       high_a;
    logic       high;
    logic       is_signed;
    logic       saturate;
    logic       flush;
    rounding_e  rounding;
    logic [2:0] absolute;   // {c, b, a}
    logic [2:0] negate;     // {c, b, a}
    opcode_e    opcode;
  } op_t;

  localparam logic [30:0] One = 31'h3f80_0000;
  localparam logic [30:0] Infinity = 31'h7f80_0000;
  localparam logic [31:0] Nan = 32'h7fff_ffff;

  // What is added to the addend to make the result.
  typedef enum logic [2:0] {
    TermNone,
    TermAlu,
    TermLow,     // bits 31 to 0 of the product
    TermMiddle,  // bits 47 to 16
    TermHigh,    // bits 63 to 32
    TermFloat
  } term_e;

  // What the last step must know.
  typedef struct packed {
    term_e     term;
    rounding_e rounding;
    logic      flush;
    logic      saturate;
    logic      opposite_zero;  // after rounding, fmad still adds a zero of the other sign
  } mode_t;

  // A float product but for its significand. Exponents are biased, and belong to the top bit.
  typedef struct packed {
    logic       truncate;
    logic       sign;
    logic [9:0] exponent;  // two's complement
  } scale_t;

  typedef struct packed {
    opcode_e    opcode;
    logic_e     combine;
    logic [3:0] relations;
    logic [2:0] p;
  } alu_op_t;

  typedef struct packed {
    mode_t       mode;
    scale_t      scale;
    alu_op_t     alu_op;
    logic [32:0] x;  // x and y are two's complement, so one datapath serves u32 and s32
    logic [32:0] y;
    logic [31:0] addend;
  } decoded_t;

  typedef struct packed {
    mode_t       mode;
    scale_t      scale;
    logic        p;
    logic [48:0] low;   // x * y[15:0], or the ALU's word
    logic [47:0] high;  // x * y[32:16]
    logic [31:0] addend;
  } multiplied_t;

  typedef struct packed {
    mode_t       mode;
    scale_t      scale;
    logic        p;
    logic [63:0] product;
    logic [31:0] addend;
  } accumulated_t;

  // From here on, `word` and `p` are the finished results unless the term is TermFloat.
  typedef struct packed {
    mode_t       mode;
    logic        p;
    logic        sign;
    logic [9:0]  exponent;
    logic [47:0] product;  // normalised, or zero
    logic [31:0] word;     // with TermFloat, still the addend
  } scaled_t;

  typedef struct packed {
    mode_t       mode;
    logic        p;
    logic        subtract;
    logic        sign;      // of the anchor
    logic [8:0]  exponent;
    logic [48:0] anchor;    // the term with the greater exponent
    logic [48:0] shifted;   // the other; bit 0 is sticky
    logic [31:0] word;
  } aligned_t;

  typedef struct packed {
    mode_t       mode;
    logic        p;
    logic        sign;
    logic [8:0]  exponent;  // of bit 48
    logic [49:0] sum;
    logic [31:0] word;
  } added_t;

  typedef struct packed {
    mode_t       mode;
    logic        p;
    logic        sign;
    logic [8:0]  exponent;  // 0 for a denormal
    logic [22:0] fraction;
    logic        guard;
    logic        sticky;
    logic [31:0] word;
  } normalised_t;

  typedef struct packed {
    logic        p;
    logic [31:0] word;
  } result_t;

endpackage
