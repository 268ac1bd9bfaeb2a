// How each type of argument is spelt in a list of passes. Reading throws a CompileError for a bad value.
#pragma once

#include "passes/manager/pass_arguments.h"

namespace sheen {

struct ModeSet {
  Modes* modes;
};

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

BindingRule read_binding_rule(std::string_view key, std::string_view value);
LocationRule read_location_rule(std::string_view key, std::string_view value);

}  // namespace sheen
