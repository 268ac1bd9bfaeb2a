#include "ir/constants.h"
#include "analysis/workgroup.h"
#include "ir/entry_points.h"
#include "ir/types.h"
#include "reports/host/structs.h"
#include "reports/reflect/usage.h"
#include "support/format.h"

namespace sheen {
namespace {

class ConstantLister {
 public:
  ConstantLister(const Shader& shader, const SideTable<Id>& defaults, HostNames& names, HostDeclarations& host)
      : shader_(shader), defaults_(defaults), names_(names), host_(host) {}

  void add_all() {
    for (const Id id : shader_.globals) {
      if (is_global_variable(shader_, id)) add_binding(id);
    }
    for (const Id id : shader_.globals) {
      if (is_global_variable(shader_, id)) add_locations(id);
    }
    for (const Id id : shader_.globals) {
      if (const std::optional<uint32_t> number = decoration_value(shader_, id, spv::Decoration::SpecId))
        add(name_of(shader_, id), "id", *number);
    }
    for (const Id entry : shader_.entry_points) add_workgroup_size(shader_[entry]);
    name_all();
  }

 private:
  // `my_tex` comes before `myTex`, whose constants would otherwise pass for its own.
  void name_all() {
    std::vector<HostConstant> named = wanted_;
    for (const bool is_first_round : {true, false}) {
      for (size_t index = 0; index < wanted_.size(); ++index) {
        const std::string& name = wanted_[index].name;
        if ((snake_case(plain_name(name)) == name) == is_first_round) named[index].name = names_.take_constant(name);
      }
    }
    host_.constants.insert(host_.constants.end(), named.begin(), named.end());
  }

  // Without a name, a constant would say no more than its number.
  void add(std::string_view owner, std::string_view what, uint64_t value, const std::string& comment = "") {
    if (!plain_name(owner).empty()) wanted_.push_back({formatted("{}_{}", owner, what), value, comment});
  }

  // A block without an instance name goes by its own.
  std::string_view name_of_variable(Id variable) const {
    const Id type = held_type(shader_, variable);
    const std::string_view name = name_of(shader_, variable);
    return name.empty() && type ? name_of(shader_, without_array_levels(shader_, type)) : name;
  }

  void add_binding(Id variable) {
    if (const std::optional<uint32_t> set = decoration_value(shader_, variable, spv::Decoration::DescriptorSet))
      add(name_of_variable(variable), "set", *set);
    if (const std::optional<uint32_t> binding = decoration_value(shader_, variable, spv::Decoration::Binding))
      add(name_of_variable(variable), "binding", *binding);
  }

  void add_locations(Id variable) {
    if (const std::optional<uint32_t> location = decoration_value(shader_, variable, spv::Decoration::Location))
      return add(name_of_variable(variable), "location", *location);
    const Mode mode = mode_of(shader_, variable);
    if ((mode != Mode::Input && mode != Mode::Output) || !held_type(shader_, variable)) return;
    const Id block = without_array_levels(shader_, held_type(shader_, variable));
    for (const Id id : annotations_of(shader_, block)) {
      const Inst& note = shader_[id];
      if (note.op != Op::MemberDecorate || decoration_of(note) != spv::Decoration::Location) continue;
      const std::string_view member = member_name(shader_, block, note.literal(0));
      if (!member.empty()) add(formatted("{}_{}", name_of_variable(variable), member), "location", note.literal(2));
    }
  }

  void add_workgroup_size(const Inst& entry) {
    const std::optional<WorkgroupSize> size =
        has_workgroups(entry) ? find_workgroup_size(shader_, entry.operand(0)) : std::nullopt;
    if (!size) return;
    const std::string owner =
        shader_.entry_points.size() > 1 ? formatted("{}_workgroup_size", entry_point_name(entry)) : "workgroup_size";
    for (size_t axis = 0; axis < size->size(); ++axis) {
      const auto [length, constant, lane] = (*size)[axis];
      const std::string_view letter = std::string_view("xyz").substr(axis, 1);
      Id value = constant ? defaults_.get(constant) : Id{};
      if (value && is_vector(shader_, shader_.type_of(value)))
        value = lane < shader_[value].operands().size() ? shader_[value].operand(lane) : Id{};
      if (const std::optional<uint64_t> bits = constant ? scalar_bits(shader_, value) : length)
        add(owner, letter, *bits, constant && !is_known_constant(shader_, constant) ? "unless it is specialised" : "");
      // local_size_x_id declares a constant without a name.
      if (constant && name_of(shader_, constant).empty()) {
        if (const std::optional<uint32_t> id = decoration_value(shader_, constant, spv::Decoration::SpecId))
          add(owner, formatted("{}_id", letter), *id);
      }
    }
  }

  const Shader& shader_;
  const SideTable<Id>& defaults_;
  HostNames& names_;
  HostDeclarations& host_;
  std::vector<HostConstant> wanted_;  // with the shader's names
};

}  // namespace

void add_host_constants(const Shader& shader, const SideTable<Id>& defaults, HostNames& names, HostDeclarations& host) {
  ConstantLister(shader, defaults, names, host).add_all();
}

}  // namespace sheen
