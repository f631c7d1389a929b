// Counts leading zeros by halving. A value of zero gives 63.
module sp_leading_zeros (
    input  logic [63:0] value_i,
    output logic [5:0]  count_o
);

  logic [31:0] top32;
  logic [15:0] top16;
  logic [7:0]  top8;
  logic [3:0]  top4;

  always_comb begin
    top32 = value_i[63:32] == '0 ? value_i[31:0] : value_i[63:32];
    top16 = top32[31:16] == '0 ? top32[15:0] : top32[31:16];
    top8 = top16[15:8] == '0 ? top16[7:0] : top16[15:8];
    top4 = top8[7:4] == '0 ? top8[3:0] : top8[7:4];
    count_o = {
      value_i[63:32] == '0,
      top32[31:16] == '0,
      top16[15:8] == '0,
      top8[7:4] == '0,
      top4[3:2] == '0,
      top4[3:1] == 3'b000 || top4[3:2] == 2'b01
    };
  end

  logic unused_last_bit;  // With only zeros above it, the count is 63 either way.
  assign unused_last_bit = top4[0];

endmodule
