// How an observer finds the units of a GPU.
#pragma once

#include <systemc>
#include <vector>

namespace warploom {

// The objects of this type below `parent`, in the order of their making.
template <class Unit>
std::vector<Unit*> findAll(const sc_core::sc_object& parent) {
  std::vector<Unit*> found;
  for (sc_core::sc_object* child : parent.get_child_objects()) {
    if (auto* unit = dynamic_cast<Unit*>(child)) {
      found.push_back(unit);
    } else {
      for (Unit* below : findAll<Unit>(*child)) found.push_back(below);
    }
  }
  return found;
}

template <class Unit>
Unit& findFirst(const sc_core::sc_object& parent) {
  return *findAll<Unit>(parent).at(0);
}

}  // namespace warploom
