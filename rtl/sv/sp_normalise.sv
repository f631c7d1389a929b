// Step 7: brings the sum's leading one to the top, as far as the exponent allows.
module sp_normalise (
    input  sp_pkg::added_t      step_i,
    output sp_pkg::normalised_t step_o
);

  logic [49:0] stop, sum;
  logic [5:0] zeros;

  // A false leading one ends the count where the exponent would fall below 1.
  assign stop = {1'b1, 49'd0} >> step_i.exponent;
  sp_leading_zeros u_zeros (.value_i({step_i.sum | stop, 14'd0}), .count_o(zeros));
  assign sum = step_i.sum << zeros;

  assign step_o.mode = step_i.mode;
  assign step_o.p = step_i.p;
  assign step_o.sign = step_i.sign;
  assign step_o.exponent = sum[49] ? step_i.exponent + 9'd1 - 9'(zeros) : '0;
  assign step_o.fraction = sum[48:26];
  assign step_o.guard = sum[25];
  assign step_o.sticky = sum[24:0] != '0;
  assign step_o.word = step_i.word;

endmodule
