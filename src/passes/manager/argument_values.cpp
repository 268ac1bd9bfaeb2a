#include "passes/manager/argument_values.h"

#include <algorithm>

#include "support/error.h"
#include "support/parse_number.h"
#include "support/source_text.h"

namespace sheen {
namespace {

struct NamedModes {
  std::string_view name;
  Modes modes;
};
constexpr NamedModes mode_names[] = {{"all", modes::all},
                                     {"local", modes::local},
                                     {"input", modes::input},
                                     {"output", modes::output},
                                     {"uniform", modes::uniform},
                                     {"storage", modes::storage},
                                     {"push-constant", modes::push_constant},
                                     {"shared", modes::shared},
                                     {"physical", modes::physical},
                                     {"handle", modes::handle},
                                     {"other", modes::other}};

// In the order of their enums.
constexpr std::string_view packing_words[] = {"keep", "std140", "std430", "scalar", "hlsl"};
constexpr std::string_view depth_words[] = {"0..1", "-1..1", "1..0"};
// An optional value that is left to the pass, and a list that restricts nothing.
constexpr std::string_view unset_word = "auto";
constexpr std::string_view unrestricted_word = "all";

size_t index_of_word(std::string_view text, std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, text);
  if (found != words.end()) return static_cast<size_t>(found - words.begin());
  std::string known;
  for (const std::string_view word : words) known += formatted(" {}", word);
  fail("'{}' is none of these:{}", text, known);
}

BindingSlot read_slot(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) fail("write '{}' as SET:BINDING", text);
  BindingSlot slot;
  read_value(text.substr(0, colon), &slot.set);
  read_value(text.substr(colon + 1), &slot.binding);
  return slot;
}

}  // namespace

std::vector<std::string> split_outside_parentheses(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  bool is_inside = false;
  for (const char letter : text) {
    is_inside = letter == '(' || (is_inside && letter != ')');
    if (letter == separator && !is_inside)
      parts.emplace_back();
    else
      parts.back() += letter;
  }
  for (std::string& part : parts) part = std::string(trimmed(part));
  return parts;
}

void read_value(std::string_view text, bool* value) {
  if (text != "true" && text != "false") fail("'{}' is neither true nor false", text);
  *value = text == "true";
}

void read_value(std::string_view text, uint32_t* value) {
  if (std::string_view rest = text; !take_number(rest, *value) || !rest.empty()) fail("'{}' is not a number", text);
}

void read_value(std::string_view text, ModeSet value) {
  *value.modes = 0;
  for (const std::string& name : split_outside_parentheses(text, '+')) {
    const NamedModes* found = std::ranges::find(mode_names, name, &NamedModes::name);
    if (found == std::end(mode_names)) {
      std::string known;
      for (const NamedModes& mode : mode_names) known += formatted(" {}", mode.name);
      fail("there is no mode '{}'; join any of these with '+':{}", name, known);
    }
    *value.modes |= found->modes;
  }
}

std::string spelling(const bool* value) { return *value ? "true" : "false"; }
std::string spelling(const uint32_t* value) { return std::to_string(*value); }
std::string spelling(ModeSet value) {
  std::string text;
  Modes left = *value.modes;
  for (const NamedModes& mode : mode_names) {
    if ((left & mode.modes) != mode.modes) continue;
    text += formatted("{}{}", text.empty() ? "" : "+", mode.name);
    left &= ~mode.modes;
  }
  return text;
}

void read_value(std::string_view text, int32_t* value) {
  const std::optional<int32_t> number = parse_integer<int32_t>(text);
  if (!number) fail("'{}' is not a number", text);
  *value = *number;
}
std::string spelling(const int32_t* value) { return std::to_string(*value); }

void read_value(std::string_view text, std::optional<uint32_t>* value) {
  text == unset_word ? value->reset() : read_value(text, &value->emplace());
}
std::string spelling(const std::optional<uint32_t>* value) {
  return *value ? std::to_string(**value) : std::string(unset_word);
}

void read_value(std::string_view text, std::string* value) { *value = text; }
std::string spelling(const std::string* value) { return *value; }

void read_value(std::string_view text, std::optional<Stage>* value) {
  *value = text == unset_word ? std::nullopt : std::optional(stage_named(text));
}
std::string spelling(const std::optional<Stage>* value) {
  return std::string(*value ? stage_info(**value).extension : unset_word);
}

void read_value(std::string_view text, PackingRule* value) {
  *value = static_cast<PackingRule>(index_of_word(text, packing_words));
}
std::string spelling(const PackingRule* value) { return std::string(packing_words[static_cast<size_t>(*value)]); }

void read_value(std::string_view text, DepthRange* value) {
  *value = static_cast<DepthRange>(index_of_word(text, depth_words));
}
std::string spelling(const DepthRange* value) { return std::string(depth_words[static_cast<size_t>(*value)]); }

void read_value(std::string_view text, std::vector<DescriptorKind>* value) {
  value->clear();
  if (text == unrestricted_word) return;
  std::vector<DescriptorKind> kinds;
  std::vector<std::string_view> words;
  for (uint8_t number = 0; DescriptorKind{number} <= DescriptorKind::AtomicCounter; ++number) {
    using enum DescriptorKind;
    const DescriptorKind kind{number};
    if (kind == UniformBufferDynamic || kind == StorageBufferDynamic || kind == Heap) continue;  // no binding has these
    kinds.push_back(kind);
    words.push_back(names_of(kind).word);
  }
  for (const std::string& word : split_outside_parentheses(text, '+'))
    value->push_back(kinds[index_of_word(word, words)]);
}
std::string spelling(const std::vector<DescriptorKind>* value) {
  std::string text;
  for (const DescriptorKind kind : *value) text += formatted("{}{}", text.empty() ? "" : "+", names_of(kind).word);
  return value->empty() ? std::string(unrestricted_word) : text;
}

void read_value(std::string_view text, std::vector<BindingSlot>* value) {
  value->clear();
  if (text.empty()) return;
  for (const std::string& slot : split_outside_parentheses(text, '+')) value->push_back(read_slot(slot));
}
std::string spelling(const std::vector<BindingSlot>* value) {
  std::string text;
  for (const BindingSlot slot : *value) text += formatted("{}{}:{}", text.empty() ? "" : "+", slot.set, slot.binding);
  return text;
}

BindingRule read_binding_rule(std::string_view key, std::string_view value) {
  if (key.empty()) fail("a name or a binding has to come before '='");
  if (key[0] < '0' || key[0] > '9') return {.name = std::string(key), .to = read_slot(value)};
  if (key.find(':') != std::string_view::npos) return {.from = read_slot(key), .to = read_slot(value)};
  BindingRule rule{.is_whole_set = true};
  read_value(key, &rule.from.set);
  read_value(value, &rule.to.set);
  return rule;
}

LocationRule read_location_rule(std::string_view key, std::string_view value) {
  LocationRule rule;
  read_value(value, &rule.to);
  if (key.starts_with("in:") || key.starts_with("out:")) {
    rule.mode = key[0] == 'i' ? modes::input : modes::output;
    read_value(key.substr(key.find(':') + 1), &rule.from);
  } else if (key.empty() || (key[0] >= '0' && key[0] <= '9')) {
    fail("write '{}' as in:LOCATION or out:LOCATION, or give a name", key);
  } else {
    rule.name = key;
  }
  return rule;
}

}  // namespace sheen
