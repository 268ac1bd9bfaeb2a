#pragma once

#include "analysis/divergence.h"
#include "reports/lint/invocation_ids.h"
#include "reports/lint/subject.h"

namespace sheen::linting {

// The invocations that must agree on something.
enum class Group : uint8_t {
  Quad,       // for a derivative
  Workgroup,  // for a barrier
  Draw,       // for a descriptor: a draw, a workgroup or a launch of rays
};

// The values of an entry point that can be shown to come from something that differs within a group. Unlike an
// optimiser's analysis, it takes what it does not know to be uniform.
class DivergentValues {
 public:
  DivergentValues(Subject& subject, Id entry_point, Group group);

  bool is_divergent(Id value) const { return static_cast<bool>(causes_.get(value)); }
  // Adds the way back to the source. `what` names the value, as in "the index".
  void explain(Id value, std::string_view what, std::vector<Note>& notes) const;

 private:
  Nature nature(Id id) const;
  std::optional<Nature> nature_of_id(Id id) const;
  Nature nature_of_read(Id pointer) const;
  bool input_varies(Id pointer) const;
  bool is_same_for_all_ids(const Inst& inst) const;
  std::string describe_source(Id source) const;

  Subject& subject_;
  Shader& shader_;
  Group group_;
  InvocationIds ids_;
  bool spans_subgroups_ = false;
  std::optional<std::array<bool, 3>> may_be_thin_;  // by axis, if the host chooses the shape of the workgroup
  SideTable<bool> is_agreed_;
  SideTable<Id> causes_;
};

// Those that are the same throughout a draw. The outputs must have been marked, and variables made values.
std::set<Varying> find_uniform_outputs(Subject& subject, Id entry_point);

}  // namespace sheen::linting
