// What the printer calls each instruction. Symbols depend only on names and on print order, never on ids.
#pragma once

#include <ankerl/unordered_dense.h>

#include <string>

#include "ir/shader.h"

namespace sheen::text {

// A name with only the letters of a symbol, and that implies itself. Empty for an empty one.
std::string as_symbol(std::string_view name);

class Symbols {
 public:
  // Names the functions, and the globals that cannot be written in place.
  explicit Symbols(const Shader& shader);

  // With its sigil. Empty if it has none.
  const std::string& of(Id id) const { return symbols_.get(id); }
  // Whether it is a type or constant that is spelled out wherever it is used.
  bool is_inline(Id id) const { return inline_size_.get(id) != 0; }

  void begin_function() {
    locals_ = {'%'};
    labels_ = 0;
  }
  const std::string& add_local(Id id) { return add(locals_, id); }
  const std::string& add_label(Id construct);

 private:
  struct Namespace {
    char sigil;
    uint32_t numbers = 0;
    ankerl::unordered_dense::map<std::string, uint32_t> uses;
  };

  const std::string& add(Namespace& space, Id id);

  const Shader& shader_;
  SideTable<std::string> symbols_;
  SideTable<uint32_t> inline_size_;
  Namespace locals_{'%'};
  uint32_t labels_ = 0;
};

}  // namespace sheen::text
