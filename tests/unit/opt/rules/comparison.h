#pragma once

#include <string>

#include "ir/eval/evaluate.h"
#include "sample.h"

namespace sheen::rules {

// Runs an expression and its replacement on the same values of their Params.
class Comparison {
 public:
  // Call this while `original` is still in the code. `freedoms` are the float flags that the replacement may ignore.
  Comparison(const Shader& shader, Id original, Flags freedoms);
  void set_replacement(Id replacement);

  void try_edges(Dice& dice, int count);
  // Does nothing, and says so, unless the inputs are scalars of at most `max_bits` in all.
  bool try_everything(uint32_t max_bits);

  // How many inputs gave a defined result, and the first on which the two differ.
  size_t compared() const { return compared_; }
  const std::string& failure() const { return failure_; }

 private:
  // What FMin and FMax give when one operand is NaN. SPIR-V leaves it open, but shaders rely on their device's choice.
  enum class NanChoice : uint8_t { Number, Nan, First, Second };

  struct Step {
    Id id;
    Op op;
    std::vector<size_t> operands;
    bool by_lane;
    Value value;
  };

  size_t add(Id id);
  bool run(size_t first, size_t end);
  bool run(Step& step);
  void give_device_result(Step& step) const;
  bool uses_a_freedom(double& scale) const;
  bool shows_sign_of_zero() const;
  bool agree(uint64_t expected, uint64_t got, Shape shape, double scale) const;
  void compare();
  void compare_on_this_device();

  const Shader& shader_;
  Flags freedoms_;
  NanChoice nan_choice_ = NanChoice::Number;
  std::vector<Step> steps_;
  std::vector<size_t> inputs_;
  size_t original_;
  size_t replacement_ = 0;
  bool has_floats_ = false;
  size_t compared_ = 0;
  std::string failure_;
};

}  // namespace sheen::rules
