#pragma once

#include "programs/common/arguments.h"
#include "sheen/compile.h"

namespace sheen::cli {

// The flags of every command that compiles a shader.
class CompileFlags {
 public:
  // A shader that is to be run is always validated and never written, so it has fewer flags. So has one that
  // is reported on.
  enum class Purpose : uint8_t { Write, Run, Report };

  explicit CompileFlags(Arguments& arguments, Purpose purpose = Purpose::Write);
  CompileFlags(const CompileFlags&) = delete;
  CompileFlags& operator=(const CompileFlags&) = delete;
  ~CompileFlags() = default;

  // Call it after parsing, with what to use where no flag chooses. Throws Exit for flags that make no sense.
  Options options(Level default_level, Format default_format) const;

 private:
  void declare_validation(Arguments& arguments);
  Level level(Level default_level) const;
  Format format(Format default_format) const;

  Options options_;
  std::vector<std::string> levels_;
  std::string emit_;
};

}  // namespace sheen::cli
