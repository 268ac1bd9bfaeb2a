// What a build can see of one run of a program, in a form that does not depend on which compiler made a module.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace sheen::test {

struct Observation {
  int status = 0;
  std::string output;  // described
  std::string errors;
  std::map<std::string, std::string> files;  // described; those that are new or changed
};

// Runs a shell command in a copy of `folder`, with standard input empty.
Observation observe(const std::string& command, const std::filesystem::path& folder);

// A module, as binary, assembly or C, gives its form, version, validity and interface. Other text loses its spacing.
std::string describe(const std::string& bytes);

}  // namespace sheen::test
