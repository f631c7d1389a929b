// Step 6: adds or subtracts the magnitudes.
module sp_add (
    input  sp_pkg::aligned_t step_i,
    output sp_pkg::added_t   step_o
);

  logic [49:0] anchor, shifted, difference;
  logic reversed, cancels;

  assign anchor = 50'(step_i.anchor);
  assign shifted = 50'(step_i.shifted);
  assign difference = anchor - shifted;
  assign reversed = step_i.subtract && difference[49];
  assign cancels = step_i.subtract && anchor == shifted;

  assign step_o.mode = step_i.mode;
  assign step_o.p = step_i.p;
  assign step_o.sign = cancels ? step_i.mode.rounding == sp_pkg::RoundDown : step_i.sign ^ reversed;
  assign step_o.exponent = step_i.exponent;
  assign step_o.sum = reversed ? shifted - anchor : step_i.subtract ? difference : anchor + shifted;
  assign step_o.word = step_i.word;

endmodule
