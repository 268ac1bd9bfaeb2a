// Describes what a shader asks of an engine, as JSON (docs/reference/formats.md) or as code.
#pragma once

#include "sheen/batch.h"

namespace sheen {

// Result::output describes the module that `compile` gives for the same arguments. Options::format is ignored.
Result reflect(std::string_view path, std::string_view input, const Options& options = {});

// The same from one file to another, which is replaced as by `compile_file`.
Result reflect_file(const Job& job, const Options& options = {});

enum class HostLanguage : uint8_t { C, Cpp, Rust };

struct HostCode {
  HostLanguage language = HostLanguage::Cpp;
  std::string name;  // of the namespace, the module or C's prefix; by default from the path, as "sky_frag"
};

// Result::output declares the shader's blocks as structs, and its bindings as constants (docs/guide/host-structs.md).
// Options::strip_debug is ignored, so that the host's code does not depend on it.
Result host_structs(std::string_view path, std::string_view input, const HostCode& code, const Options& options = {});
// It replaces no file but one that it wrote.
Result host_structs_file(const Job& job, const HostCode& code, const Options& options = {});

}  // namespace sheen
