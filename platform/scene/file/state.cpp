#include "platform/scene/file/sections.hpp"

namespace warploom::scene {
namespace {

// Each list of names is in the order of its enumeration in graphics.h.
const Field::Names& compareNames() {
  static const Field::Names kNames{"never",   "less",      "equal",         "less_equal",
                                   "greater", "not_equal", "greater_equal", "always"};
  return kNames;
}

void choose(const Field& table, const std::string& key, const Field::Names& names,
            std::uint8_t& value) {
  if (const Field* field = table.find(key)) value = field->choice(names);
}

void readStencilFace(const Field& table, WlStencilFace& face) {
  const Field::Names operations{"keep",      "zero",   "replace",        "increment",
                                "decrement", "invert", "increment_wrap", "decrement_wrap"};
  choose(table, "compare", compareNames(), face.compare);
  choose(table, "fail", operations, face.fail);
  choose(table, "depth_fail", operations, face.depthFail);
  choose(table, "pass", operations, face.pass);
}

void readStencil(const Field& table, DrawState& state) {
  table.allow(
      {"compare", "fail", "depth_fail", "pass", "reference", "read_mask", "write_mask", "back"});
  state.set(WL_STENCIL_TEST, true);
  readStencilFace(table, state.frontStencil);
  state.backStencil = state.frontStencil;
  if (const Field* back = table.find("back")) {
    back->allow({"compare", "fail", "depth_fail", "pass"});
    readStencilFace(*back, state.backStencil);
  }
  if (const Field* value = table.find("reference")) state.stencilReference = value->integer(0, 255);
  if (const Field* mask = table.find("read_mask")) state.stencilReadMask = mask->integer(0, 255);
  if (const Field* mask = table.find("write_mask")) state.stencilWriteMask = mask->integer(0, 255);
}

void readBlendRule(const Field& table, WlBlendRule& rule) {
  const Field::Names factors{"zero",
                             "one",
                             "source_colour",
                             "one_minus_source_colour",
                             "source_alpha",
                             "one_minus_source_alpha",
                             "destination_colour",
                             "one_minus_destination_colour",
                             "destination_alpha",
                             "one_minus_destination_alpha"};
  choose(table, "op", {"add", "subtract", "reverse_subtract", "min", "max"}, rule.op);
  choose(table, "source", factors, rule.source);
  choose(table, "destination", factors, rule.destination);
}

void readBlend(const Field& field, DrawState& state) {
  constexpr std::array<WlBlendRule, 4> kNamed{
      {{WL_BLEND_ADD, WL_FACTOR_ONE, WL_FACTOR_ZERO},
       {WL_BLEND_ADD, WL_FACTOR_SOURCE_ALPHA, WL_FACTOR_ONE_MINUS_SOURCE_ALPHA},
       {WL_BLEND_ADD, WL_FACTOR_ONE, WL_FACTOR_ONE},
       {WL_BLEND_ADD, WL_FACTOR_DESTINATION_COLOUR, WL_FACTOR_ZERO}}};
  if (field.kind() != Field::Kind::Table) {
    const unsigned index = field.choice({"none", "alpha", "add", "multiply"});
    state.set(WL_BLEND, index != 0);
    state.colourBlend = state.alphaBlend = kNamed[index];
    return;
  }
  field.allow({"op", "source", "destination", "alpha"});
  state.set(WL_BLEND, true);
  state.colourBlend = kNamed[0];
  readBlendRule(field, state.colourBlend);
  state.alphaBlend = state.colourBlend;
  if (const Field* alpha = field.find("alpha")) {
    alpha->allow({"op", "source", "destination"});
    readBlendRule(*alpha, state.alphaBlend);
  }
}

std::uint8_t readColourMask(const Field& field) {
  std::uint8_t mask = 0;
  for (const char letter : field.text()) {
    const std::size_t channel = std::string_view("rgba").find(letter);
    if (channel == std::string_view::npos) field.expect("made of the letters r, g, b and a");
    mask |= 1U << channel;
  }
  return mask;
}

}  // namespace

void readState(const Field& table, DrawState& state) {
  if (const Field* cull = table.find("cull")) {
    const unsigned sides = cull->choice({"none", "front", "back", "both"});
    state.set(WL_CULL_FRONT, (sides & 1) != 0);
    state.set(WL_CULL_BACK, (sides & 2) != 0);
  }
  if (const Field* front = table.find("front")) {
    state.set(WL_FRONT_IS_CLOCKWISE, front->choice({"anticlockwise", "clockwise"}) == 1);
  }
  choose(table, "depth_test", compareNames(), state.depthCompare);
  if (const Field* write = table.find("depth_write")) state.set(WL_DEPTH_WRITE, write->boolean());
  if (const Field* stencil = table.find("stencil")) readStencil(*stencil, state);
  if (const Field* blend = table.find("blend")) readBlend(*blend, state);
  if (const Field* mask = table.find("colour_mask")) state.colourMask = readColourMask(*mask);
}

}  // namespace warploom::scene
