// Tables of flags.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace sheen {

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

template <class Value, size_t count>
std::optional<Value> look_up(const std::array<Named<Value>, count>& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Named<Value>::name);
  return found == table.end() ? std::nullopt : std::optional(found->value);
}

}  // namespace sheen
