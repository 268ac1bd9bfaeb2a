#pragma once

#include <vector>

#include "support/side_table.h"

namespace sheen {

// Follows a walk, and knows which of the function's values are visible where it stands.
class Visibility {
 public:
  void enter_block(Id block) {
    is_open_[block] = true;
    open_.push_back(block);
  }
  void leave_block() {
    is_open_[open_.back()] = false;
    open_.pop_back();
  }
  void define(Id value) { home_[value] = open_.back(); }

  Id current_block() const { return open_.back(); }
  bool is_open(Id block) const { return is_open_.get(block); }
  bool is_visible(Id value) const { return is_open(home_.get(value)); }

 private:
  SideTable<Id> home_;
  SideTable<bool> is_open_;
  std::vector<Id> open_;
};

}  // namespace sheen
