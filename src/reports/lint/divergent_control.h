#pragma once

#include "reports/lint/divergent_values.h"

namespace sheen::linting {

// Why some invocations of a group are missing at a place.
struct Absence {
  static constexpr uint32_t none = ~0U;

  uint32_t depth = none;  // of the construct at whose end they are back; 0 for the function
  Id branch;              // the If, Switch or conditional exit with the divergent condition
  Id exit;                // by which they left, unless they only took another arm

  explicit operator bool() const { return depth != none; }
};

// For each Convergent instruction. A discard counts as leaving only with `counts_discard`.
SideTable<Absence> find_absences(Shader& shader, Id function, const DivergentValues& values, bool counts_discard);

// The chain of reasons.
std::vector<Note> explain_absence(Subject& subject, const Absence& absence, const DivergentValues& values);

}  // namespace sheen::linting
