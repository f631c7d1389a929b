# Numbers and tables as text. A figure that is not known shows as a dash.
def fixed($digits):
  if . == null then "-"
  elif $digits == 0 then "\(round)"
  else
    pow(10; $digits) as $scale
    | (fabs * $scale | round) as $whole
    | (if . < 0 and $whole > 0 then "-" else "" end)
      + "\($whole / $scale | floor).\($whole % $scale + $scale | tostring | .[1:])"
  end;
def times: if . == null then "-" else "\(floor)x" end;
def verdict: if . then "met" else "MISSED" end;

# table(TITLE; HEADINGS): of a list of lines, each a list of cells. An empty list gives nothing.
def table($title; $headings):
  select(length > 0)
  | ([$headings] + .) as $lines
  | ($lines | transpose | map(map(length) | max)) as $widths
  | "", $title,
    ($lines[]
     | to_entries
     | map(([range($widths[.key] - (.value | length)) | " "] | join("")) as $padding
           | if .key == 0 then .value + $padding else $padding + .value end)
     | "  " + join("  "));
