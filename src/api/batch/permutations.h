#pragma once

#include <span>

#include "sheen/compile.h"

namespace sheen {

// Every combination of some macros' values, numbered like the digits of a number: the last axis changes fastest.
class Permutations {
 public:
  // Each is like "NAME=a,b,c". Throws a CompileError.
  explicit Permutations(std::span<const std::string> axes);

  size_t count() const { return count_; }

  template <class Visit>
  void for_each_macro(size_t index, Visit visit) const {
    size_t stride = count_;
    for (const Axis& axis : axes_) {
      stride /= axis.values.size();
      visit(axis.name, axis.values[index / stride % axis.values.size()]);
    }
  }

  // An axis overrides what the options say of its macro.
  Options apply(size_t index, Options options) const;
  // Such as "with -DFOG=1".
  std::string describe(size_t index) const;

 private:
  struct Axis {
    std::string name;
    std::vector<std::string> values;  // an empty one leaves the macro undefined
  };

  static Axis parse_axis(std::string_view text);
  bool has_axis(std::string_view name) const;
  std::vector<std::string> defines(size_t index) const;

  std::vector<Axis> axes_;
  size_t count_ = 1;
};

}  // namespace sheen
