// How each type of argument is spelt in a list of passes. Reading throws a CompileError for a bad value.
#pragma once

#include "passes/manager/pass_arguments.h"

namespace sheen {

struct ModeSet {
  Modes* modes;
};

struct NamedBits {
  std::string_view name;
  uint32_t bits;
};
// What a pass is to lower. A name for several features comes before theirs.
struct FeatureSet {
  uint32_t* features;
  std::span<const NamedBits> names;
};
FeatureSet texture_feature_set(uint32_t* features);
FeatureSet subgroup_feature_set(uint32_t* features);

using AddressFormat = LoweringOptions::BufferAddresses::Format;
using AttachmentLayer = LoweringOptions::InputAttachments::Layer;

// Splits at each `separator` outside parentheses.
std::vector<std::string> split_outside_parentheses(std::string_view text, char separator);

void read_value(std::string_view text, bool* value);
void read_value(std::string_view text, uint32_t* value);
void read_value(std::string_view text, int32_t* value);
void read_value(std::string_view text, std::optional<uint32_t>* value);
void read_value(std::string_view text, std::string* value);
void read_value(std::string_view text, std::optional<Stage>* value);
void read_value(std::string_view text, PackingRule* value);
void read_value(std::string_view text, DepthRange* value);
void read_value(std::string_view text, std::vector<DescriptorKind>* value);
void read_value(std::string_view text, std::vector<BindingSlot>* value);
void read_value(std::string_view text, ModeSet value);
void read_value(std::string_view text, FeatureSet value);
void read_value(std::string_view text, OpNames* value);
void read_value(std::string_view text, AddressFormat* value);
void read_value(std::string_view text, AttachmentLayer* value);

std::string spelling(const bool* value);
std::string spelling(const uint32_t* value);
std::string spelling(const int32_t* value);
std::string spelling(const std::optional<uint32_t>* value);
std::string spelling(const std::string* value);
std::string spelling(const std::optional<Stage>* value);
std::string spelling(const PackingRule* value);
std::string spelling(const DepthRange* value);
std::string spelling(const std::vector<DescriptorKind>* value);
std::string spelling(const std::vector<BindingSlot>* value);
std::string spelling(ModeSet value);
std::string spelling(FeatureSet value);
std::string spelling(const OpNames* value);
std::string spelling(const AddressFormat* value);
std::string spelling(const AttachmentLayer* value);

BindingRule read_binding_rule(std::string_view key, std::string_view value);
LocationRule read_location_rule(std::string_view key, std::string_view value);

}  // namespace sheen
