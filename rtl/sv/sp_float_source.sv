// A float source after absolute, negate and the flushing of denormals.
module sp_float_source (
    input  logic [31:0] bits_i,
    input  logic        absolute_i,
    input  logic        negate_i,
    input  logic        flush_i,
    output logic [31:0] bits_o
);

  logic sign, flushed;

  assign sign = (bits_i[31] && !absolute_i) ^ negate_i;
  assign flushed = flush_i && bits_i[30:23] == '0;
  assign bits_o = {sign, flushed ? 31'd0 : bits_i[30:0]};

endmodule
