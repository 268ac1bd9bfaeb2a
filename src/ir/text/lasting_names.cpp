#include "ir/text/lasting_names.h"

#include "ir/text/syntax.h"
#include "support/format.h"

namespace sheen::text {

const std::string& LastingNames::of(Id id, std::string_view symbol) {
  std::string& name = names_[id];
  if (name.starts_with(symbol.front())) return name;  // a global that is made local changes its sigil
  name = formatted("{}{}", symbol.front(), implied_name(symbol.substr(1)));
  const uint32_t earlier = uses_[name]++;
  if (name.size() == 1) return name += formatted("{}", earlier);
  return earlier == 0 ? name : name += formatted(".{}", earlier);
}

}  // namespace sheen::text
