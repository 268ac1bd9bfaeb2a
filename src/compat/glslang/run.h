// Does what a command line asks, prints its messages and writes its files.
#pragma once

#include <map>
#include <optional>

#include "compat/glslang/command_line.h"

namespace sheen::glslang_cli {

// glslang's exit statuses.
enum class Status : uint8_t { Success, BadUsage, CompileFailed, LinkFailed };

class Run {
 public:
  // Reads the inputs. Throws a CompileError if it cannot.
  explicit Run(CommandLine line);

  // With Sheen's own front end. If that cannot do the job, nothing is done.
  std::optional<Status> without_glslang() const;
  // Some inputs crash glslang.
  Status with_glslang() const;

 private:
  bool stages_stand_apart() const;
  std::vector<Result> compile_each(const Options& shared) const;
  std::map<Stage, std::string> modules_in(const std::vector<Result>& results) const;
  bool plainly_link(const std::vector<Result>& results) const;
  std::optional<Status> compile_alone() const;
  std::optional<Status> preprocess_alone() const;
  Status ask_glslang() const;

  CommandLine line_;
  std::vector<std::string> texts_;  // of each input
};

}  // namespace sheen::glslang_cli
