#include "glsl/check/symbols.h"

namespace sheen::glsl {

Scopes::Entry& Scopes::entry(Name name) {
  if (name.index >= slots_.size()) slots_.resize(size_t{name.index} * 2 + 64);
  uint32_t& slot = slots_[name.index];
  if (slot == 0) {
    entries_.push_back({.name = name});
    slot = static_cast<uint32_t>(entries_.size());
  }
  return entries_[slot - 1];
}

void Scopes::leave() {
  for (; shadowed_.size() > starts_.back(); shadowed_.pop_back()) entry(shadowed_.back().name) = shadowed_.back();
  starts_.pop_back();
}

Symbol Scopes::find(Name name) const {
  if (name.index >= slots_.size() || slots_[name.index] == 0) return {};
  return entries_[slots_[name.index] - 1].symbol;
}

Symbol Scopes::find_in_this_scope(Name name) const {
  const Symbol symbol = find(name);
  return symbol && entries_[slots_[name.index] - 1].depth == depth() ? symbol : Symbol{};
}

void Scopes::add(Name name, const Symbol& symbol) {
  Entry& current = entry(name);
  if (!is_global()) shadowed_.push_back(current);
  current = {symbol, name, depth()};
}

void Scopes::add_global(Name name, const Symbol& symbol) { entry(name) = {symbol, name, 0}; }

std::vector<Name> Scopes::visible_names() const {
  std::vector<Name> names;
  for (const Entry& one : entries_) {
    if (one.symbol && one.symbol.kind != Symbol::Kind::BlockName) names.push_back(one.name);
  }
  return names;
}

}  // namespace sheen::glsl
