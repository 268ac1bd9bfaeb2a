#pragma once

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "ir/shader.h"

namespace sheen::linting {

// A bit for each invocation of the sample.
using Lanes = uint64_t;

// The integers and booleans that up to 64 invocations of workgroup 0 compute from their ids and from constants.
// Whatever comes from memory is not known. Specialisation constants have their defaults, and a subgroup has 32
// invocations.
class SampleWorkgroup {
 public:
  static constexpr size_t most_lanes = 64;
  // One scalar, in each lane.
  struct Column {
    std::array<uint32_t, most_lanes> of{};
    bool is_uniform = false;
  };
  // Null for a component that is not known.
  using Columns = std::array<const Column*, 4>;

  SampleWorkgroup(Shader& shader, Id entry_function);

  // None if the shape of the workgroup cannot be guessed.
  Lanes all() const { return all_; }
  bool are_in_one_subgroup(Lanes lanes) const;
  // Such as "5" or "(1, 2, 0)".
  std::string name_of_lane(size_t lane) const;

  const Columns& value(Id id) const { return values_.get(id); }
  void set(Id id, const Columns& columns) { values_[id] = columns; }
  void evaluate(Id id);
  // `chosen` in these lanes, and `other` in the rest.
  Columns blend(Lanes lanes, const Columns& chosen, const Columns& other);

 private:
  bool choose_size(Id entry_function, std::array<bool, 3> is_read);
  void choose_invocations();
  std::array<uint32_t, 3> local_id(size_t lane) const;
  template <class Function>
  const Column* make(Function of_lane);
  const Column* uniform(uint32_t number);
  Columns built_in(Id pointer);
  Columns compute(Op op, const Inst& inst, Words literals);
  const Column* compute_component(Op op, const Inst& inst, uint32_t component);

  const Shader& shader_;
  std::array<uint32_t, 3> size_{1, 1, 1};
  std::vector<uint32_t> invocations_;  // the local index of each lane
  Lanes all_ = 0;
  std::deque<Column> columns_;
  SideTable<Columns> values_;
};

}  // namespace sheen::linting
