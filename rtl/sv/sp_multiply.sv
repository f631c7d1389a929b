// Step 2: the two halves of the one multiplier that integers and floats share, and the ALU.
module sp_multiply (
    input  sp_pkg::decoded_t    step_i,
    output sp_pkg::multiplied_t step_o
);

  logic signed [32:0] x;
  logic signed [16:0] y_low, y_high;
  logic signed [48:0] low;
  logic signed [47:0] high;

  assign x = step_i.x;
  assign y_low = {1'b0, step_i.y[15:0]};
  assign y_high = step_i.y[32:16];
  assign low = x * y_low;
  assign high = x * y_high;

  logic [31:0] alu_word;
  logic alu_p, from_alu;

  sp_alu u_alu (
      .op_i(step_i.alu_op), .x_i(step_i.x), .y_i(step_i.y), .word_o(alu_word), .p_o(alu_p)
  );

  assign from_alu = step_i.mode.term == sp_pkg::TermAlu;

  assign step_o.mode = step_i.mode;
  assign step_o.scale = step_i.scale;
  assign step_o.p = alu_p;
  assign step_o.low = from_alu ? 49'(alu_word) : low;
  assign step_o.high = from_alu ? '0 : high;
  assign step_o.addend = step_i.addend;

endmodule
