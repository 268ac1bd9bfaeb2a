#pragma once

#include <span>
#include <vector>

#include "glsl/extensions.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

enum class Keyword : uint8_t {
  // These two may stand as identifiers.
  None,
  GenericType,  // takes parameters in angle brackets
  Reserved,
  Qualifier,
  Struct,
  Precision,
  SpirvType,
  SpirvId,
  True,
  False,
  If,
  Else,
  Switch,
  Case,
  Default,
  For,
  While,
  Do,
  Return,
  Jump,  // a statement of one word
};

struct KeywordFacts {
  char spelling[24];
  uint8_t length = 0;
  Keyword keyword;
  uint8_t detail = 0;  // a QualifierKind or a StatementKind
  Availability availability;
  // A common word is a keyword only where it is available. For any other, a message says what it needs.
  bool is_common_word = false;
};

// The keywords of one dialect.
class Keywords {
 public:
  Keywords(const Names& names, const Dialect& dialect);

  // For any name that the preprocessor has met.
  const KeywordFacts& operator[](Name name) const { return table_[rows_[name.index]]; }

 private:
  const KeywordFacts* table_;
  std::vector<uint8_t> rows_;
};

}  // namespace sheen::glsl
