// Step 3: joins the halves of the product.
module sp_accumulate (
    input  sp_pkg::multiplied_t  step_i,
    output sp_pkg::accumulated_t step_o
);

  logic [47:0] upper;

  assign upper = step_i.high + {{15{step_i.low[48]}}, step_i.low[48:16]};

  assign step_o.mode = step_i.mode;
  assign step_o.scale = step_i.scale;
  assign step_o.p = step_i.p;
  assign step_o.product = {upper, step_i.low[15:0]};
  assign step_o.addend = step_i.addend;

endmodule
