#include "text/lasting_names.h"

#include "support/format.h"
#include "text/syntax.h"

namespace sheen::text {

const std::string& LastingNames::of(Id id, std::string_view symbol) {
  std::string& name = names_[id];
  if (name.starts_with(symbol.front())) return name;  // a global that is made local changes its sigil
  name = format("{}{}", symbol.front(), implied_name(symbol.substr(1)));
  const uint32_t earlier = uses_[name]++;
  if (name.size() == 1) return name += format("{}", earlier);
  return earlier == 0 ? name : name += format(".{}", earlier);
}

}  // namespace sheen::text
