// A test shader, and what the comments at its top ask for (docs/internals/building.md).
#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "end_to_end/lavapipe.h"
#include "platform/files.h"
#include "sheen/compile.h"

namespace sheen::test {

struct Expectation {
  std::string line;
  std::map<uint32_t, uint32_t> constants;
  Buffer output;
};

struct ShaderFile {
  // `name` is relative to tests/. Throws if a line of the header makes no sense.
  explicit ShaderFile(const std::string& name);

  // Validates and checks every pass, and throws the message of any error.
  std::string compile(Options options) const;

  std::string path;
  std::string text;
  std::vector<std::string> targets{""};
  bool scalar_layout = false;
  std::optional<std::array<uint32_t, 3>> groups;
  bool launches_rays = false;
  Buffer input;
  std::vector<Expectation> expectations;
};

// The names, relative to tests/, of the files in one of its folders.
std::vector<std::string> shaders_in(const std::string& folder);

std::string test_name(const testing::TestParamInfo<std::string>& info);

// Validates and checks every pass, and throws the message of any error.
std::string compile_checked(const std::string& path, const std::string& input, Options options);

}  // namespace sheen::test
