#include "passes/lower/op_filter.h"

#include "support/error.h"

namespace sheen {

Op op_named(std::string_view name) {
  for (size_t number = 0; number < grammar_op_count; ++number) {
    if (op_name(static_cast<Op>(number)) == name) return static_cast<Op>(number);
  }
  fail("there is no op '{}'; name ops as `sheen print` does, such as FSub or Sqrt", name);
}

OpFilter::OpFilter(const OpNames& only, const OpNames& except) {
  if (only.empty()) admitted_.set();
  for (const std::string& name : only) admitted_.set(static_cast<size_t>(op_named(name)));
  for (const std::string& name : except) admitted_.reset(static_cast<size_t>(op_named(name)));
}

}  // namespace sheen
