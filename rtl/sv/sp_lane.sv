// One SP: eight combinational steps, with DEPTH register stages between and after them.
module sp_lane #(
    parameter int DEPTH = 6
) (
    input  logic             clk_i,
    input  logic [DEPTH-1:0] load_i,  // for each stage, take a beat on this edge
    input  sp_pkg::op_t      op_i,
    input  logic [31:0]      a_i,
    input  logic [31:0]      b_i,
    input  logic [31:0]      c_i,
    input  logic [2:0]       p_i,
    output logic [31:0]      result_o,
    output logic             p_o
);

  // A one, from the left, for each of steps 1 to 7 that a register follows. They are placed to
  // even out the paths that synthesis finds. All other stages follow step 8.
  localparam logic [6:0] Cuts = DEPTH == 1 ? 7'b0000000
                              : DEPTH == 2 ? 7'b0001000
                              : DEPTH == 3 ? 7'b0010010
                              : DEPTH == 4 ? 7'b0010101
                              : DEPTH == 5 ? 7'b0101011
                              : DEPTH == 6 ? 7'b0101111
                              : DEPTH == 7 ? 7'b1101111 : 7'b1111111;

  // How many stages a beat has behind it when it enters each step.
  localparam int AtMultiply = 32'(Cuts[6]);
  localparam int AtAccumulate = AtMultiply + 32'(Cuts[5]);
  localparam int AtScale = AtAccumulate + 32'(Cuts[4]);
  localparam int AtAlign = AtScale + 32'(Cuts[3]);
  localparam int AtAdd = AtAlign + 32'(Cuts[2]);
  localparam int AtNormalise = AtAdd + 32'(Cuts[1]);
  localparam int AtRound = AtNormalise + 32'(Cuts[0]);

  sp_pkg::decoded_t decoded_d, decoded;
  sp_decode u_decode (.op_i, .a_i, .b_i, .c_i, .p_i, .step_o(decoded_d));
  sp_delay #(.WIDTH($bits(decoded)), .DEPTH(DEPTH), .FIRST(0), .LAST(AtMultiply))
      u_decoded (.clk_i, .load_i, .data_i(decoded_d), .data_o(decoded));

  sp_pkg::multiplied_t multiplied_d, multiplied;
  sp_multiply u_multiply (.step_i(decoded), .step_o(multiplied_d));
  sp_delay #(.WIDTH($bits(multiplied)), .DEPTH(DEPTH), .FIRST(AtMultiply), .LAST(AtAccumulate))
      u_multiplied (.clk_i, .load_i, .data_i(multiplied_d), .data_o(multiplied));

  sp_pkg::accumulated_t accumulated_d, accumulated;
  sp_accumulate u_accumulate (.step_i(multiplied), .step_o(accumulated_d));
  sp_delay #(.WIDTH($bits(accumulated)), .DEPTH(DEPTH), .FIRST(AtAccumulate), .LAST(AtScale))
      u_accumulated (.clk_i, .load_i, .data_i(accumulated_d), .data_o(accumulated));

  sp_pkg::scaled_t scaled_d, scaled;
  sp_scale u_scale (.step_i(accumulated), .step_o(scaled_d));
  sp_delay #(.WIDTH($bits(scaled)), .DEPTH(DEPTH), .FIRST(AtScale), .LAST(AtAlign))
      u_scaled (.clk_i, .load_i, .data_i(scaled_d), .data_o(scaled));

  sp_pkg::aligned_t aligned_d, aligned;
  sp_align u_align (.step_i(scaled), .step_o(aligned_d));
  sp_delay #(.WIDTH($bits(aligned)), .DEPTH(DEPTH), .FIRST(AtAlign), .LAST(AtAdd))
      u_aligned (.clk_i, .load_i, .data_i(aligned_d), .data_o(aligned));

  sp_pkg::added_t added_d, added;
  sp_add u_add (.step_i(aligned), .step_o(added_d));
  sp_delay #(.WIDTH($bits(added)), .DEPTH(DEPTH), .FIRST(AtAdd), .LAST(AtNormalise))
      u_added (.clk_i, .load_i, .data_i(added_d), .data_o(added));

  sp_pkg::normalised_t normalised_d, normalised;
  sp_normalise u_normalise (.step_i(added), .step_o(normalised_d));
  sp_delay #(.WIDTH($bits(normalised)), .DEPTH(DEPTH), .FIRST(AtNormalise), .LAST(AtRound))
      u_normalised (.clk_i, .load_i, .data_i(normalised_d), .data_o(normalised));

  sp_pkg::result_t result_d, result;
  sp_round u_round (.step_i(normalised), .step_o(result_d));
  sp_delay #(.WIDTH($bits(result)), .DEPTH(DEPTH), .FIRST(AtRound), .LAST(DEPTH))
      u_result (.clk_i, .load_i, .data_i(result_d), .data_o(result));

  assign result_o = result.word;
  assign p_o = result.p;

endmodule
