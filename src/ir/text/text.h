// The .sir text form (docs/reference/ir.md).
#pragma once

#include <string>
#include <string_view>

#include "ir/shader.h"
#include "support/error.h"

namespace sheen {

// Its message is "LINE:COLUMN: CAUSE".
class SirError : public CompileError {
 public:
  SirError(uint32_t at_line, uint32_t at_column, std::string_view why)
      : CompileError(formatted("{}:{}: {}", at_line, at_column, why)), line(at_line), column(at_column), cause(why) {}

  uint32_t line;
  uint32_t column;
  std::string cause;
};

// Operands must be up to date (resolve_all_operands).
std::string print_sir(const Shader& shader);

// Parses and verifies. Throws SirError.
Shader parse_sir(std::string_view text);

}  // namespace sheen
