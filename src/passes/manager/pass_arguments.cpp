#include "passes/manager/pass_arguments.h"

#include <algorithm>
#include <variant>

#include "passes/manager/pipeline.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen {
namespace {

struct ModeSet {
  Modes* modes;
};

struct Parameter {
  std::string_view pass;
  std::string_view key;
  std::variant<bool*, uint32_t*, ModeSet> place;
};

std::vector<Parameter> parameters_of(std::string_view pass, PassArguments& in) {
  std::vector<Parameter> parameters = {
      {"unroll", "may-grow", &in.unroll.may_grow},
      {"unroll", "any-size", &in.unroll.any_size},
      {"switch-descriptor-set", "from", &in.set_move.from},
      {"switch-descriptor-set", "to", &in.set_move.to},
      {"unused-declarations", "keep-variables", &in.kept.variables},
      {"unused-declarations", "keep-interface", &in.kept.interface},
      {"unused-declarations", "keep-outputs", &in.kept.outputs},
      {"unused-declarations", "keep-bindings", &in.kept.bindings},
      {"unused-declarations", "keep-types", &in.kept.types},
      {"unused-declarations", "keep-spec-constants", &in.kept.spec_constants},
      {"lower-indirect-derefs", "modes", ModeSet{&in.indirect_derefs.modes}},
      {"lower-indirect-derefs", "most-elements", &in.indirect_derefs.most_elements},
      {"unused-variables", "modes", ModeSet{&in.unused_variables.modes}},
      {"lower-scratch", "least-bytes", &in.scratch.least_bytes},
      {"lower-io-to-temporaries", "modes", ModeSet{&in.io_to_temporaries.modes}},
      {"lower-io", "modes", ModeSet{&in.io.modes}},
      {"lower-system-values", "derive-ids", &in.system_values.derive_ids},
      {"lower-explicit-io", "modes", ModeSet{&in.explicit_io.modes}},
      {"lower-explicit-io", "buffer-alignment", &in.explicit_io.buffer_alignment},
      {"merge-accesses", "most-bytes", &in.merge_accesses.most_bytes},
      {"merge-accesses", "aligned", &in.merge_accesses.aligned},
      {"lower-bounds-checks", "modes", ModeSet{&in.bounds_checks.modes}},
      {"lower-atomic-counters", "set", &in.atomic_counters.set},
      {"lower-atomic-counters", "first-binding", &in.atomic_counters.first_binding},
      {"backend", "split-int64", &in.backend.split_int64},
      {"backend", "bounds-checks", &in.backend.bounds_checks},
      {"backend", "buffer-addresses", &in.backend.buffer_addresses},
  };
  std::erase_if(parameters, [&](const Parameter& parameter) { return parameter.pass != pass; });
  return parameters;
}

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

// Splits at each `separator` outside parentheses.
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

// Its keys are the names or ids of the shader's constants.
constexpr std::string_view pass_with_open_keys = "set-spec-defaults";

void read_argument(std::string_view pass, std::string_view argument, PassArguments& arguments) {
  const size_t equals = argument.find('=');
  if (equals == std::string_view::npos) fail("write '{}' as KEY=VALUE", argument);
  const std::string_view key = trimmed(argument.substr(0, equals));
  const std::string_view value = trimmed(argument.substr(equals + 1));
  if (pass == pass_with_open_keys) {
    arguments.spec_defaults.push_back({std::string(key), std::string(value)});
    return;
  }
  const std::vector<Parameter> parameters = parameters_of(pass, arguments);
  if (parameters.empty()) fail("the pass takes no arguments");
  const auto found = std::ranges::find(parameters, key, &Parameter::key);
  if (found == parameters.end()) fail("there is no argument '{}'; the pass takes {}", key, describe_arguments(pass));
  std::visit([&](auto place) { read_value(value, place); }, found->place);
}

}  // namespace

void read_pass_arguments(std::string_view call, PassArguments& arguments) try {
  const std::string_view pass = pass_name(call);
  if (pass.size() == call.size()) return;
  if (!call.ends_with(')')) fail("the arguments must end with ')'");
  const std::string_view list = trimmed(call.substr(pass.size() + 1, call.size() - pass.size() - 2));
  if (list.empty()) return;
  for (const std::string& argument : split_outside_parentheses(list, ',')) read_argument(pass, argument, arguments);
} catch (const CompileError& error) {
  fail("{}: {}", call, error.what());
}

std::vector<std::string> split_pass_list(std::string_view list) { return split_outside_parentheses(list, ','); }

std::string describe_arguments(std::string_view pass) {
  if (pass == pass_with_open_keys) return "NAME_OR_ID=VALUE,...";
  PassArguments defaults;
  std::string text;
  for (const Parameter& parameter : parameters_of(pass, defaults)) {
    text += formatted("{}{}={}", text.empty() ? "" : ",", parameter.key,
                      std::visit([](auto place) { return spelling(place); }, parameter.place));
  }
  return text;
}

}  // namespace sheen
