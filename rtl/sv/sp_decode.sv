// Step 1: turns every operation into `term(x, y) + addend`.
module sp_decode (
    input  sp_pkg::op_t      op_i,
    input  logic [31:0]      a_i,
    input  logic [31:0]      b_i,
    input  logic [31:0]      c_i,
    input  logic [2:0]       p_i,
    output sp_pkg::decoded_t step_o
);

  logic is_fmad, flush;
  logic [31:0] float_a, float_b, float_c;

  assign is_fmad = op_i.opcode == sp_pkg::OpFmad;
  assign flush = op_i.flush || is_fmad;

  sp_float_source u_a (
      .bits_i(a_i), .absolute_i(op_i.absolute[0]), .negate_i(op_i.negate[0]), .flush_i(flush),
      .bits_o(float_a)
  );
  sp_float_source u_b (
      .bits_i(b_i), .absolute_i(op_i.absolute[1]), .negate_i(op_i.negate[1]), .flush_i(flush),
      .bits_o(float_b)
  );
  sp_float_source u_c (
      .bits_i(c_i), .absolute_i(op_i.absolute[2]), .negate_i(op_i.negate[2]), .flush_i(flush),
      .bits_o(float_c)
  );

  // fadd is a * 1 + b. fmul adds a zero of the product's own sign, which changes nothing.
  logic [31:0] factor, summand;
  logic product_sign, opposite;

  assign factor = op_i.opcode == sp_pkg::OpFadd ? {1'b0, sp_pkg::One} : float_b;
  assign product_sign = float_a[31] ^ factor[31];
  assign summand = op_i.opcode == sp_pkg::OpFadd ? float_b
                 : op_i.opcode == sp_pkg::OpFmul ? {product_sign, 31'd0} : float_c;
  assign opposite = product_sign != summand[31];

  // An infinity or a NaN among the sources settles the result here.
  logic special, invalid, infinite_product;
  logic [31:0] special_result;

  assign special = &float_a[30:23] || &factor[30:23] || &summand[30:23];
  assign infinite_product = &float_a[30:23] || &factor[30:23];
  assign invalid = float_a[30:0] > sp_pkg::Infinity || factor[30:0] > sp_pkg::Infinity
      || summand[30:0] > sp_pkg::Infinity
      || infinite_product && (float_a[30:0] == '0 || factor[30:0] == '0)
      || infinite_product && &summand[30:23] && opposite;
  assign special_result = invalid ? sp_pkg::Nan
                        : infinite_product ? {product_sign, sp_pkg::Infinity} : summand;

  // A denormal has no hidden bit, and the exponent of the least normal number.
  logic normal_a, normal_factor;
  logic [7:0] exponent_a, exponent_factor;

  assign normal_a = float_a[30:23] != '0;
  assign normal_factor = factor[30:23] != '0;
  assign exponent_a = normal_a ? float_a[30:23] : 8'd1;
  assign exponent_factor = normal_factor ? factor[30:23] : 8'd1;

  sp_pkg::term_e term;
  logic [32:0] x, y;
  logic [31:0] addend;

  always_comb begin
    term = sp_pkg::TermAlu;
    x = {op_i.is_signed && a_i[31], op_i.negate[0] ? ~a_i : a_i};
    y = {op_i.is_signed && b_i[31], op_i.negate[1] ? ~b_i : b_i};
    addend = '0;
    case (op_i.opcode)
      sp_pkg::OpIadd: addend = 32'(op_i.negate[0]) + 32'(op_i.negate[1]);  // -a is ~a + 1
      sp_pkg::OpIsad: addend = c_i;
      sp_pkg::OpImad16: begin
        term = sp_pkg::TermLow;
        x = {17'd0, op_i.high_a ? a_i[31:16] : a_i[15:0]};
        y = {17'd0, op_i.high_b ? b_i[31:16] : b_i[15:0]};
        addend = c_i;
      end
      sp_pkg::OpImad24: begin
        term = op_i.high ? sp_pkg::TermMiddle : sp_pkg::TermLow;
        x = {{9{op_i.is_signed && a_i[23]}}, a_i[23:0]};
        y = {{9{op_i.is_signed && b_i[23]}}, b_i[23:0]};
        addend = c_i;
      end
      sp_pkg::OpImad: begin
        term = op_i.high ? sp_pkg::TermHigh : sp_pkg::TermLow;
        addend = c_i;
      end
      sp_pkg::OpFadd, sp_pkg::OpFmul, sp_pkg::OpFmad, sp_pkg::OpFfma: begin
        term = special ? sp_pkg::TermNone : sp_pkg::TermFloat;
        x = {9'd0, normal_a, float_a[22:0]};
        y = {9'd0, normal_factor, factor[22:0]};
        addend = special ? special_result : summand;
      end
      sp_pkg::OpFmin, sp_pkg::OpFmax, sp_pkg::OpFsetp: begin
        x = {1'b0, float_a};
        y = {1'b0, float_b};
      end
      default: ;
    endcase
  end

  // Tesla's MAD truncates its product, unless c is zero: then it rounds it, and adds the zero.
  logic zero_c;
  assign zero_c = c_i[30:23] == '0;

  assign step_o.mode.term = term;
  assign step_o.mode.rounding = op_i.rounding;
  assign step_o.mode.flush = flush;
  assign step_o.mode.saturate = op_i.saturate;
  assign step_o.mode.opposite_zero = is_fmad && zero_c && opposite;
  assign step_o.scale.truncate = is_fmad && !zero_c;
  assign step_o.scale.sign = product_sign;
  assign step_o.scale.exponent = 10'(exponent_a) + 10'(exponent_factor) - 10'd126;
  assign step_o.alu_op = {op_i.opcode, op_i.combine, op_i.relations, p_i};
  assign step_o.x = x;
  assign step_o.y = y;
  assign step_o.addend = addend;

endmodule
