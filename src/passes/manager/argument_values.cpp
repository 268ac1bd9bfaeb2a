#include "passes/manager/argument_values.h"

#include <algorithm>

#include "support/error.h"
#include "support/parse_number.h"
#include "support/source_text.h"

namespace sheen {
namespace {

constexpr NamedBits mode_names[] = {{"all", modes::all},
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

constexpr NamedBits texture_feature_names[] = {{"all", texture_features::all},
                                               {"exact", texture_features::exact},
                                               {"projection", texture_features::projection},
                                               {"offsets", texture_features::offsets},
                                               {"sample-offsets", texture_features::sample_offsets},
                                               {"four-offsets", texture_features::four_offsets},
                                               {"gradients", texture_features::gradients},
                                               {"cube-gradients", texture_features::cube_gradients},
                                               {"rectangles", texture_features::rectangles},
                                               {"level-sizes", texture_features::level_sizes}};
constexpr NamedBits subgroup_feature_names[] = {{"all", subgroup_features::all},
                                                {"extensions", subgroup_features::extensions},
                                                {"elect", subgroup_features::elect},
                                                {"votes", subgroup_features::votes},
                                                {"all-equal", subgroup_features::all_equal},
                                                {"ballot-queries", subgroup_features::ballot_queries},
                                                {"masks", subgroup_features::masks},
                                                {"relative-shuffles", subgroup_features::relative_shuffles},
                                                {"rotations", subgroup_features::rotations},
                                                {"quads", subgroup_features::quads},
                                                {"reductions", subgroup_features::reductions},
                                                {"scans", subgroup_features::scans},
                                                {"clusters", subgroup_features::clusters},
                                                {"wide-moves", subgroup_features::wide_moves}};

// In the order of their enums.
constexpr std::string_view address_words[] = {"base-offset", "flat"};
constexpr std::string_view layer_words[] = {"auto", "ignored", "layer", "view"};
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

uint32_t read_bits(std::string_view text, std::span<const NamedBits> names, std::string_view noun) {
  uint32_t bits = 0;
  for (const std::string& name : split_outside_parentheses(text, '+')) {
    const auto found = std::ranges::find(names, name, &NamedBits::name);
    if (found == names.end()) {
      std::string known;
      for (const NamedBits& other : names) known += formatted(" {}", other.name);
      fail("there is no {} '{}'; join any of these with '+':{}", noun, name, known);
    }
    bits |= found->bits;
  }
  return bits;
}

std::string spell_bits(uint32_t left, std::span<const NamedBits> names) {
  std::string text;
  for (const NamedBits& named : names) {
    if ((left & named.bits) != named.bits) continue;
    text += formatted("{}{}", text.empty() ? "" : "+", named.name);
    left &= ~named.bits;
  }
  return text;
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

void read_value(std::string_view text, ModeSet value) { *value.modes = read_bits(text, mode_names, "mode"); }

std::string spelling(const bool* value) { return *value ? "true" : "false"; }
std::string spelling(const uint32_t* value) { return std::to_string(*value); }
std::string spelling(ModeSet value) { return spell_bits(*value.modes, mode_names); }

FeatureSet texture_feature_set(uint32_t* features) { return {features, texture_feature_names}; }
FeatureSet subgroup_feature_set(uint32_t* features) { return {features, subgroup_feature_names}; }
void read_value(std::string_view text, FeatureSet value) { *value.features = read_bits(text, value.names, "feature"); }
std::string spelling(FeatureSet value) { return spell_bits(*value.features, value.names); }

void read_value(std::string_view text, OpNames* value) {
  *value = text.empty() ? OpNames() : split_outside_parentheses(text, '+');
}
std::string spelling(const OpNames* value) {
  std::string text;
  for (const std::string& name : *value) text += formatted("{}{}", text.empty() ? "" : "+", name);
  return text;
}

void read_value(std::string_view text, AddressFormat* value) {
  *value = static_cast<AddressFormat>(index_of_word(text, address_words));
}
std::string spelling(const AddressFormat* value) { return std::string(address_words[static_cast<size_t>(*value)]); }

void read_value(std::string_view text, AttachmentLayer* value) {
  *value = static_cast<AttachmentLayer>(index_of_word(text, layer_words));
}
std::string spelling(const AttachmentLayer* value) { return std::string(layer_words[static_cast<size_t>(*value)]); }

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
