# What a row of the plan stands for, and what its runs amount to.
def cases: [{gpu: ([.gpu] | flatten[]), size: ([.size] | flatten[])}];

def median:
  if length == 0 then null else sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2 end;
def geometric_mean: map(log) | add / length | exp;

# Of a list of runs.
def seconds: map(.user + .system) | median;
def mib: map(.peak_kib) | max / 1024;

def rows($group): [.rows[] | select(.group == $group)];
