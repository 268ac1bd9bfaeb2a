#pragma once

#include <stdexcept>

#include "support/format.h"

namespace sheen {

// Why a shader cannot be compiled. The message gives the place and the cause; the driver adds the file.
class CompileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The module may be valid, but it uses an opcode, enumerant or instruction set that Sheen's grammar lacks.
class UnknownFeatureError : public CompileError {
 public:
  using CompileError::CompileError;
};

template <class Error = CompileError, class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void fail(fmt::format_string<const Arguments&...> pattern,
                                                 const Arguments&... arguments) {
  throw Error(format_arguments(pattern.get(), fmt::make_format_args(arguments...)));
}

}  // namespace sheen
