// Fixes specialisation constants, and optimises what remains (docs/guide/pipelines.md).
#pragma once

#include <memory>
#include <span>

#include "sheen/batch.h"

namespace sheen {

struct SpecValue {
  std::string constant;  // its SpecId in decimal, or its name
  std::string value;     // "true", "false", a decimal number, or "0x" and the bits
};

// A value as VkSpecializationInfo holds it. Bits beyond the constant's width are dropped, and any but 0 is true.
struct SpecBits {
  uint32_t id = 0;
  uint64_t bits = 0;
};

// What becomes of the constants that are given no value.
enum class Unset : uint8_t { StaySymbolic, TakeDefaults };

// A shader that is read and optimised once, to be specialised many times. It never changes, so any number of threads
// may use it at once. Copies share it.
class PreparedModule {
 public:
  // These take what `compile` takes. Of the options, `passes` and `keep_unknown` are ignored. `validate`,
  // `verify`, `time_passes` and `print_after` apply to each specialisation, and `validate` to the input too.
  static PreparedModule read(std::string_view path, std::string_view input, const Options& options = {});
  static PreparedModule read_file(const std::string& path, const Options& options = {});

  // There is no move, so that none is ever empty.
  PreparedModule(const PreparedModule&) = default;
  PreparedModule& operator=(const PreparedModule&) = default;
  ~PreparedModule() = default;

  bool ok() const;
  // Warnings, then one error unless ok. That error is also the result of each specialisation.
  const std::vector<Diagnostic>& diagnostics() const;

  // An unknown name is an error. An unknown id, which Vulkan allows, is a warning. Of two values, the later holds.
  Result specialize(std::span<const SpecValue> values, Unset unset = Unset::StaySymbolic) const;
  // This one is silent about unknown ids, since the stages of a pipeline often share one list.
  Result specialize(std::span<const SpecBits> values, Unset unset = Unset::StaySymbolic) const;

 private:
  struct State;
  explicit PreparedModule(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

// Specialises one file into another, which is replaced as by `compile_file`. Result::output is left empty.
Result specialize_file(const Job& job, std::span<const SpecValue> values, Unset unset = Unset::StaySymbolic,
                       const Options& options = {});

}  // namespace sheen
