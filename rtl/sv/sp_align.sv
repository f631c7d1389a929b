// Step 5: shifts the term with the lesser exponent to the other's.
//
// One bit below the product is enough. A shift by one loses nothing, and after a longer one too few
// bits cancel for the sticky bit to come near the rounding position. The addend's exponent is at
// least 1, even for a zero, so a tiny product lands where a denormal result needs it.
module sp_align (
    input  sp_pkg::scaled_t  step_i,
    output sp_pkg::aligned_t step_o
);

  logic normal_addend;
  logic [9:0] addend_exponent;
  logic [48:0] addend, product;

  assign normal_addend = step_i.word[30:23] != '0;
  assign addend_exponent = normal_addend ? 10'(step_i.word[30:23]) : 10'd1;
  assign addend = {normal_addend, step_i.word[22:0], 25'd0};
  assign product = {step_i.product, 1'b0};

  logic [9:0] addend_lead, distance;
  logic product_leads;

  assign addend_lead = addend_exponent - step_i.exponent;
  assign product_leads = addend_lead[9] && product[48];
  assign distance = addend_lead[9] ? step_i.exponent - addend_exponent : addend_lead;

  logic [5:0] shift;
  logic [48:0] lesser;
  logic sticky;

  assign shift = distance[9:6] != '0 ? 6'd63 : distance[5:0];
  assign lesser = product_leads ? addend : product;
  assign sticky = (lesser & ~({49{1'b1}} << shift)) != '0;

  assign step_o.mode = step_i.mode;
  assign step_o.p = step_i.p;
  assign step_o.subtract = step_i.sign != step_i.word[31];
  assign step_o.sign = product_leads ? step_i.sign : step_i.word[31];
  assign step_o.exponent = product_leads ? step_i.exponent[8:0] : addend_exponent[8:0];
  assign step_o.anchor = product_leads ? product : addend;
  assign step_o.shifted = (lesser >> shift) | 49'(sticky);
  assign step_o.word = step_i.word;

endmodule
