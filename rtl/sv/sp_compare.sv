// Orders two integers or two floats.
module sp_compare (
    input  logic        is_float_i,
    input  logic [32:0] x_i,
    input  logic [32:0] y_i,
    output logic [3:0]  relation_o,  // one of {unordered, greater, equal, less}
    output logic        x_first_o,   // x sorts before y, where -0 is before +0
    output logic        x_nan_o,
    output logic        y_nan_o
);

  // Inverting a negative float's magnitude makes floats sort as two's complement numbers do.
  logic [32:0] x_key, y_key;
  logic unordered, equal;

  assign x_key = is_float_i && x_i[31] ? {2'b11, ~x_i[30:0]} : x_i;
  assign y_key = is_float_i && y_i[31] ? {2'b11, ~y_i[30:0]} : y_i;
  assign x_first_o = $signed(x_key) < $signed(y_key);

  assign x_nan_o = is_float_i && x_i[30:0] > sp_pkg::Infinity;
  assign y_nan_o = is_float_i && y_i[30:0] > sp_pkg::Infinity;
  assign unordered = x_nan_o || y_nan_o;
  assign equal = x_i == y_i || is_float_i && (x_i[30:0] | y_i[30:0]) == '0;
  assign relation_o = unordered ? 4'b1000 : equal ? 4'b0010 : x_first_o ? 4'b0001 : 4'b0100;

endmodule
