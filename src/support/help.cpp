#include "support/help.h"

#include "support/format.h"

namespace sheen {

std::string to_string(const Help& help, size_t column) {
  std::string text = formatted("Usage: {}\n{}\n", help.usage, help.summary);
  for (const auto& [heading, items] : help.sections) {
    text += formatted("\n{}\n", heading);
    for (const Help::Item& item : items) {
      const std::string usage = "  " + item.usage;
      const bool fits = usage.size() + 2 <= column;
      text += formatted("{}{:{}}{}\n", fits ? "" : usage + '\n', fits ? usage : "", column, item.text);
    }
  }
  return text;
}

}  // namespace sheen
