// Step 4: finishes an integer result. Normalises a float product, and cuts it for Tesla's MAD.
module sp_scale (
    input  sp_pkg::accumulated_t step_i,
    output sp_pkg::scaled_t      step_o
);

  logic [31:0] term;

  always_comb begin
    case (step_i.mode.term)
      sp_pkg::TermAlu, sp_pkg::TermLow: term = step_i.product[31:0];
      sp_pkg::TermMiddle: term = step_i.product[47:16];
      sp_pkg::TermHigh: term = step_i.product[63:32];
      default: term = '0;
    endcase
  end

  logic [5:0] zeros;
  logic [47:0] product;

  sp_leading_zeros u_zeros (.value_i({step_i.product[47:0], 16'd0}), .count_o(zeros));
  assign product = step_i.product[47:0] << zeros;

  assign step_o.mode = step_i.mode;
  assign step_o.p = step_i.p;
  assign step_o.sign = step_i.scale.sign;
  assign step_o.exponent = step_i.scale.exponent - 10'(zeros);
  assign step_o.product = step_i.scale.truncate ? {product[47:24], 24'd0} : product;
  assign step_o.word = term + step_i.addend;

endmodule
