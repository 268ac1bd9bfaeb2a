// Variables that are read before they are written, functions that return nothing, and outputs that are left unwritten.
#include <map>

#include "ir/annotations.h"
#include "ir/types.h"
#include "reports/lint/marks.h"
#include "reports/lint/rules/rules.h"
#include "reports/lint/unwritten_flow.h"

namespace sheen::linting {
namespace {

class UnwrittenReport {
 public:
  UnwrittenReport(Subject& subject, std::span<const UnwrittenUse> uses) : subject_(subject), shader_(subject.shader) {
    for (const UnwrittenUse& use : uses) {
      if (is_delivery(use)) written_[output_of(use)] |= use.all & ~(is_left_alone(use) ? use.value.certain : 0);
    }
  }

  void add(const UnwrittenUse& use) {
    if (use.value.possible == 0) return;
    const Inst& mark = shader_[use.value.mark];
    if (is_left_alone(use)) {
      add_output(use);
    } else if (mark_of(mark) == Mark::NoResult) {
      subject_.report(Rule::MissingReturn, use.value.mark,
                      quoted_name(shader_, marked_variable(mark), "a function") + " can end without returning a value",
                      {used_here(use)});
    } else {
      add_read(use);
    }
  }

 private:
  using Output = std::pair<Id, uint32_t>;  // a variable, and Delivery's detail

  uint32_t line_of(Id id) const { return shader_[shader_[id].location()].line; }
  bool is_delivery(const UnwrittenUse& use) const { return mark_of(shader_[use.user]) == Mark::Delivery; }
  Output output_of(const UnwrittenUse& use) const {
    return {marked_variable(shader_[use.user]), mark_detail(shader_[use.user])};
  }
  bool is_left_alone(const UnwrittenUse& use) const {
    return is_delivery(use) && use.value.mark && !use.value.is_computed &&
           marked_variable(shader_[use.value.mark]) == output_of(use).first;
  }

  std::string name_of_output(Output output) const {
    const auto [variable, member] = output;
    const std::string_view name = member == 0 ? "" : member_name(shader_, held_type(shader_, variable), member - 1);
    return name.empty() ? quoted_name(shader_, variable, "an output") : formatted("'{}'", name);
  }

  Note used_here(const UnwrittenUse& use) {
    if (!is_delivery(use)) return subject_.note(use.user, "the undefined value is used here");
    return subject_.note(output_of(use).first, "the undefined value ends up in " + name_of_output(output_of(use)));
  }

  std::vector<Note> explain_path(const Unwritten& value) {
    if ((value.certain | value.spoiled) != 0 || !value.path) return {};
    const bool is_branch = shader_.op(value.path) == Op::If;
    return {subject_.note(value.path,
                          is_branch ? "only one side of this branch writes it" : "it is unwritten on this path")};
  }

  void add_read(const UnwrittenUse& use) {
    const Unwritten& value = use.value;
    const Id variable = marked_variable(shader_[value.mark]);
    const Id parameter = subject_.origins.parameter_for(variable);
    const Id at = value.read ? value.read : use.user;
    const Id named = value.read ? subject_.origins.subject_of(at) : variable;
    const bool is_certain = (value.certain | value.spoiled) != 0;
    const Rule rule = is_certain || value.likely != 0 ? Rule::Uninitialized : Rule::MaybeUninitialized;
    // Once for each copy of a variable.
    if (!subject_.wants(rule) || !reported_.emplace(value.mark, rule).second) return;
    std::string message;
    if (!parameter && is_delivery(use) && !value.is_computed && name_of(shader_, named).empty()) {
      // Slang and DXC gather the outputs in a struct that has no name.
      message = formatted("{}{} {} an undefined value", value.possible == use.all ? "" : "part of ",
                          name_of_output(output_of(use)), is_certain ? "gets" : "can get");
    } else if (parameter && named == variable) {
      message = formatted("{} {} without writing {}",
                          quoted_name(shader_, subject_.origins.function_of(parameter), "this call"),
                          is_certain ? "returns" : "can return", quoted_name(shader_, parameter, "a parameter"));
    } else {
      message = formatted("{} {} read before it is written", quoted_name(shader_, named), is_certain ? "is" : "can be");
    }
    std::vector<Note> reasons = explain_path(value);
    if (line_of(parameter ? parameter : variable) != 0) {
      reasons.push_back(parameter ? subject_.note(parameter, "an 'out' parameter starts without a value")
                                  : subject_.note(variable, "it is declared here, without a value"));
    }
    if (line_of(at) != line_of(use.user) || is_delivery(use)) reasons.push_back(used_here(use));
    subject_.report(rule, at, std::move(message), std::move(reasons));
  }

  void add_output(const UnwrittenUse& use) {
    const Output output = output_of(use);
    const Id variable = output.first;
    const Scalars written = written_[output];
    const std::string name = name_of_output(output);
    if ((use.value.possible & written) != 0) {
      const Rule rule = (use.value.likely & written) != 0 ? Rule::UnwrittenOutput : Rule::MaybeUninitialized;
      const bool is_certain = (use.value.certain & written) != 0;
      Unwritten value = use.value;
      value.certain &= written;
      subject_.report(rule, use.user,
                      formatted("{}{} {} unwritten here", use.value.possible == use.all ? "" : "part of ", name,
                                is_certain ? "is still" : "can be"),
                      explain_path(value));
      return;
    }
    // A later stage may write the position, and nothing needs the other built-ins.
    if (has_decoration(shader_, variable, spv::Decoration::BuiltIn) ||
        has_decoration_within(shader_, held_type(shader_, variable), {spv::Decoration::BuiltIn}))
      return;
    subject_.report(Rule::UnwrittenOutput, variable,
                    formatted("{}{} is never written", written != 0 ? "part of " : "", name));
  }

  Subject& subject_;
  const Shader& shader_;
  std::map<Output, Scalars> written_;  // on some path
  std::set<std::pair<Id, Rule>> reported_;
};

}  // namespace

void check_unwritten_values(Subject& subject, Id function) {
  const std::vector<UnwrittenUse> uses = find_unwritten_uses(subject.shader, function);
  UnwrittenReport report(subject, uses);
  for (const UnwrittenUse& use : uses) report.add(use);
}

}  // namespace sheen::linting
