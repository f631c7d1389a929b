// Pipeline stages FIRST to LAST - 1 of one bundle of signals; plain wires if there are none.
// Data needs no reset, because the array's valid bits say when it means something.
module sp_delay #(
    parameter int WIDTH = 1,
    parameter int DEPTH = 1,
    parameter int FIRST = 0,
    parameter int LAST  = DEPTH
) (
    // verilator lint_off UNUSEDSIGNAL
    // A delay looks only at its own stages' enables, and one of no stages needs no clock.
    input  logic             clk_i,
    input  logic [DEPTH-1:0] load_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic [WIDTH-1:0] data_i,
    output logic [WIDTH-1:0] data_o
);

  for (genvar stage = FIRST; stage < LAST; stage++) begin : g_stage
    logic [WIDTH-1:0] data_d, data_q;

    if (stage == FIRST) begin : g_first
      assign data_d = data_i;
    end else begin : g_later
      assign data_d = g_stage[stage-1].data_q;
    end

    always_ff @(posedge clk_i) begin
      if (load_i[stage]) data_q <= data_d;
    end
  end

  if (FIRST == LAST) begin : g_wires
    assign data_o = data_i;
  end else begin : g_registered
    assign data_o = g_stage[LAST-1].data_q;
  end

endmodule
