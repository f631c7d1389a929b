// LANES SPs in lock step. A beat accepted on edge n can be taken from the outputs on edge
// n + DEPTH. While a result waits to be taken, the whole pipeline stands still.
module warploom_sp_array #(
    parameter int LANES = 8,
    parameter int DEPTH = 6
) (
    input logic clk_i,
    input logic rst_ni,  // asynchronous; drops every beat in flight

    input  logic                in_valid_i,
    output logic                in_ready_o,
    input  logic [31:0]         op_i,    // sp_pkg::op_t
    input  logic [15:0]         tag_i,
    input  logic [LANES-1:0]    mask_i,
    input  logic [32*LANES-1:0] a_i,
    input  logic [32*LANES-1:0] b_i,
    input  logic [32*LANES-1:0] c_i,
    input  logic [3*LANES-1:0]  p_i,     // {c, b, a} for each lane

    output logic                out_valid_o,
    input  logic                out_ready_i,
    output logic [15:0]         tag_o,
    output logic [LANES-1:0]    mask_o,
    output logic [32*LANES-1:0] result_o,  // with p_o, zero in a lane that is masked off
    output logic [LANES-1:0]    p_o
);

  logic [DEPTH-1:0] valid_d, valid_q, load;

  assign out_valid_o = valid_q[DEPTH-1];
  assign in_ready_o = out_ready_i || !out_valid_o;
  assign valid_d = (valid_q << 1) | DEPTH'(in_valid_i);
  assign load = in_ready_o ? valid_d : '0;  // A bubble leaves the data as it was.

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) valid_q <= '0;
    else if (in_ready_o) valid_q <= valid_d;
  end

  sp_delay #(.WIDTH(16), .DEPTH(DEPTH))
      u_tag (.clk_i, .load_i(load), .data_i(tag_i), .data_o(tag_o));
  sp_delay #(.WIDTH(LANES), .DEPTH(DEPTH))
      u_mask (.clk_i, .load_i(load), .data_i(mask_i), .data_o(mask_o));

  logic [6:0] unused_op;  // reserved
  assign unused_op = op_i[31:25];

  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    logic [31:0] result;
    logic p;

    sp_lane #(.DEPTH(DEPTH)) u_lane (
        .clk_i,
        .load_i  (load),
        .op_i    (op_i[24:0]),
        .a_i     (a_i[32*lane+:32]),
        .b_i     (b_i[32*lane+:32]),
        .c_i     (c_i[32*lane+:32]),
        .p_i     (p_i[3*lane+:3]),
        .result_o(result),
        .p_o     (p)
    );

    assign result_o[32*lane+:32] = mask_o[lane] ? result : '0;
    assign p_o[lane] = mask_o[lane] && p;
  end

endmodule
