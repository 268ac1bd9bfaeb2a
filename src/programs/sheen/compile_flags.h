#pragma once

#include <algorithm>

#include "api/option_flags.h"
#include "programs/common/arguments.h"
#include "support/error.h"

namespace sheen::cli {

// The flags of every command that compiles a shader. Parsing writes to this object, so it stays where it is.
class CompileFlags {
 public:
  using Purpose = OptionFlags::Purpose;

  explicit CompileFlags(Arguments& arguments, Purpose purpose = Purpose::Write) { flags_.declare(arguments, purpose); }
  CompileFlags(const CompileFlags&) = delete;
  CompileFlags& operator=(const CompileFlags&) = delete;

  // Call it after parsing, with what to use where no flag chooses. Throws Exit for flags that make no sense.
  Options options(Level default_level, Format default_format) const try {
    Options options = flags_.resolve(default_level, default_format);
    if (const std::optional<Diagnostic> error = check_options(options)) usage_error(error->message);
    return options;
  } catch (const CompileError& error) {
    usage_error(error.what());
  }

 private:
  OptionFlags flags_;
};

// In `--permute A=0,1 B=0,1`, the parser takes the second axis for an input.
inline void take_axes(std::vector<std::string>& inputs, std::vector<std::string>& axes) {
  const auto is_path = [](const std::string& word) { return word.find_first_of("/.") <= word.find('='); };
  const auto taken = std::ranges::stable_partition(inputs, is_path);
  axes.insert(axes.end(), taken.begin(), taken.end());
  inputs.erase(taken.begin(), taken.end());
  if (inputs.empty()) usage_error("--permute needs an input");
}

}  // namespace sheen::cli
