// The operations that need no multiplier. An output that an operation lacks is zero.
module sp_alu (
    input  sp_pkg::alu_op_t op_i,
    input  logic [32:0]     x_i,
    input  logic [32:0]     y_i,
    output logic [31:0]     word_o,
    output logic            p_o
);

  logic [31:0] x, y;
  logic [3:0] relation;
  logic x_first, x_nan, y_nan;

  assign x = x_i[31:0];
  assign y = y_i[31:0];

  sp_compare u_compare (
      .is_float_i(op_i.opcode == sp_pkg::OpFmin || op_i.opcode == sp_pkg::OpFmax
                  || op_i.opcode == sp_pkg::OpFsetp),
      .x_i,
      .y_i,
      .relation_o(relation),
      .x_first_o (x_first),
      .x_nan_o   (x_nan),
      .y_nan_o   (y_nan)
  );

  logic [32:0] sum;
  logic [31:0] fill;  // what a right shift brings in
  logic shifts_all;

  assign sum = 33'(x) + 33'(y) + 33'(op_i.opcode == sp_pkg::OpIaddc && op_i.p[2]);
  assign fill = {32{x_i[32]}};
  assign shifts_all = y[31:5] != '0;

  always_comb begin
    case (op_i.opcode)
      sp_pkg::OpMov: word_o = x;
      sp_pkg::OpSel: word_o = op_i.p[2] ? x : y;
      sp_pkg::OpIadd, sp_pkg::OpIaddc: word_o = sum[31:0];
      sp_pkg::OpIsad: word_o = x_first ? y - x : x - y;
      sp_pkg::OpAnd: word_o = x & y;
      sp_pkg::OpOr: word_o = x | y;
      sp_pkg::OpXor: word_o = x ^ y;
      sp_pkg::OpShl: word_o = shifts_all ? '0 : x << y[4:0];
      sp_pkg::OpShr: word_o = shifts_all ? fill : fill ^ ((fill ^ x) >> y[4:0]);
      sp_pkg::OpImin, sp_pkg::OpFmin:
        word_o = x_nan && y_nan ? sp_pkg::Nan : y_nan || !x_nan && x_first ? x : y;
      sp_pkg::OpImax, sp_pkg::OpFmax:
        word_o = x_nan && y_nan ? sp_pkg::Nan : x_nan || !y_nan && x_first ? y : x;
      default: word_o = '0;
    endcase
  end

  logic left, right, combined;

  assign left = op_i.opcode == sp_pkg::OpPlop ? op_i.p[0] : (relation & op_i.relations) != '0;
  assign right = op_i.opcode == sp_pkg::OpPlop ? op_i.p[1] : op_i.p[2];

  always_comb begin
    case (op_i.combine)
      sp_pkg::LogicAnd: combined = left && right;
      sp_pkg::LogicOr: combined = left || right;
      default: combined = left ^ right;
    endcase
    case (op_i.opcode)
      sp_pkg::OpIaddc: p_o = sum[32];
      sp_pkg::OpIsetp, sp_pkg::OpFsetp, sp_pkg::OpPlop: p_o = combined;
      default: p_o = 1'b0;
    endcase
  end

endmodule
