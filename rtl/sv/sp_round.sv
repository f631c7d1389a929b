// Step 8: rounds, flushes and saturates a float, or passes on a result that was finished earlier.
module sp_round (
    input  sp_pkg::normalised_t step_i,
    output sp_pkg::result_t     step_o
);

  logic nearest, down, outward, increment;

  assign nearest = step_i.mode.rounding == sp_pkg::RoundNearest;
  assign down = step_i.mode.rounding == sp_pkg::RoundDown;
  assign outward = step_i.sign ? down : step_i.mode.rounding == sp_pkg::RoundUp;
  assign increment = nearest ? step_i.guard && (step_i.sticky || step_i.fraction[0])
                             : outward && (step_i.guard || step_i.sticky);

  logic [30:0] rounded, magnitude;
  logic sign;

  always_comb begin
    // A carry out of the fraction raises the exponent: out of the denormals, or up to infinity.
    rounded = {step_i.exponent[7:0], step_i.fraction} + 31'(increment);
    if (step_i.exponent >= 9'd255) begin
      magnitude = nearest || outward ? sp_pkg::Infinity : sp_pkg::Infinity - 31'd1;
    end else begin
      magnitude = step_i.mode.flush && rounded[30:23] == '0 ? '0 : rounded;
    end
    sign = step_i.mode.opposite_zero && magnitude == '0 ? down : step_i.sign;
  end

  logic [31:0] word, saturated;

  assign word = step_i.mode.term == sp_pkg::TermFloat ? {sign, magnitude} : step_i.word;
  assign saturated = word[31] || word == sp_pkg::Nan ? '0
                   : word[30:23] >= 8'd127 ? {1'b0, sp_pkg::One} : word;

  assign step_o.p = step_i.p;
  assign step_o.word = step_i.mode.saturate ? saturated : word;

endmodule
