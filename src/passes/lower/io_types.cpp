// Splits the inputs and outputs that are structs, blocks or arrays of them into a variable for each part, at the same
// locations. An array stays whole if it is indexed at run time.

#include "analysis/interface.h"
#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/strings.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/lower/aggregates.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

using spv::Decoration;

bool says_where(Decoration decoration) {
  return decoration == Decoration::Location || decoration == Decoration::Component || decoration == Decoration::BuiltIn;
}

bool describes_memory(Decoration decoration) {
  return decoration == Decoration::RowMajor || decoration == Decoration::ColMajor ||
         decoration == Decoration::MatrixStride;
}

// Takes one level off each variable that it can.
class IoSplitter {
 public:
  explicit IoSplitter(Shader& shader) : shader_(shader), interface_(shader), counts_(shader) {}

  bool run() {
    std::vector<Id> variables = global_variables(shader_, modes::input | modes::output);
    std::erase_if(variables, [&](Id variable) { return !(chosen_[variable] = can_split(variable)); });
    if (!variables.empty()) for_each_in_shader(shader_, [&](Id id) { survey(shader_[id]); });
    std::erase_if(variables, [&](Id variable) { return !chosen_.get(variable); });
    if (variables.empty()) return false;

    for (const Id variable : variables) {
      store_initializer(shader_, variable);
      parts_[variable].resize(element_count(shader_, interface_.type_of(variable)));
      // An unused built-in could need a capability, once it stands alone.
      for (uint32_t index = 0; index < parts_[variable].size(); ++index) {
        if (place_of_part(variable, index).kind != InterfacePlace::Kind::BuiltIn) part(variable, index);
      }
    }
    for (const Id function : shader_.functions) {
      for_each_in_function(shader_, function, [&](Id id) { rewrite(id); });
      remove_unused_derefs(shader_, function);
    }
    for (const Id variable : variables) shader_.remove(variable);
    return true;
  }

 private:
  // Transform feedback would need an offset worked out for each part, or a buffer for each block of an array.
  bool is_captured_whole(Id variable) const {
    const Id type = interface_.type_of(variable);
    const Id block = without_array_levels(shader_, type);
    for (uint32_t member = 0; block != type && member < element_count(shader_, block); ++member) {
      if (find_member_decoration(shader_, block, member, Decoration::Offset)) return true;
    }
    return has_decoration(shader_, variable, Decoration::Offset);
  }

  bool can_split(Id variable) {
    const Id type = interface_.type_of(variable);
    if (!shader_[variable].operands().empty() && shares_outputs(shader_)) return false;
    return shader_.op(without_array_levels(shader_, type)) == Op::TypeStruct && interface_.locations(type) != 0 &&
           counts_.can_unroll(held_type(shader_, variable)) && !is_captured_whole(variable) &&
           !has_decoration(shader_, variable, Decoration::PerTaskNV) &&
           (shader_.op(type) == Op::TypeStruct || interface_.place_of(variable).kind == InterfacePlace::Kind::Location);
  }

  size_t split_level(Id variable) const { return interface_.is_per_vertex(variable) ? 1 : 0; }

  void survey(const Inst& user) {
    if (user.has(Trait::Weak)) return;
    for (size_t index = 0; index < user.operands().size(); ++index) {
      const Id variable = root_of(shader_, user.operand(index));
      if (!chosen_.get(variable) || (index == 0 && is_access_chain(user.op))) continue;
      const DerefPath path(shader_, user.operand(index));
      const size_t level = split_level(variable);
      chosen_[variable] = path.indices.size() <= level ? index == 0 && (user.op == Op::Load || user.op == Op::Store)
                                                       : constant_index(shader_, path.indices[level]).value_or(~0U) <
                                                             element_count(shader_, interface_.type_of(variable));
    }
  }

  InterfacePlace place_of_part(Id variable, uint32_t index) const {
    return interface_.part(interface_.place_of(variable), interface_.type_of(variable), index);
  }

  Id part(Id variable, uint32_t index) {
    Id& made = parts_[variable][index];
    if (made) return made;
    const Id whole = interface_.type_of(variable);
    Id type = element_type(shader_, whole, index);
    if (interface_.is_per_vertex(variable))
      type = shader_.intern(Op::TypeArray, {}, {type, shader_[held_type(shader_, variable)].operand(1)});
    made = add_global_variable(shader_, mode_of(shader_, variable), type, {}, variable);
    shader_[made].flags = shader_[variable].flags;
    describe_part(variable, index, made);
    return made;
  }

  void describe_part(Id variable, uint32_t index, Id made) {
    const Id whole = interface_.type_of(variable);
    const InterfacePlace place = place_of_part(variable, index);
    const bool is_built_in = place.kind == InterfacePlace::Kind::BuiltIn;
    decorate(shader_, made, is_built_in ? Decoration::BuiltIn : Decoration::Location, {place.number + place.offset});
    if (place.component != 0) decorate(shader_, made, Decoration::Component, {place.component});

    std::string own_name = std::to_string(index);
    const auto inherit = [&](const Inst& note, size_t skipped) {
      const Decoration decoration = decoration_of(note);
      if (says_where(decoration) || describes_memory(decoration) || has_decoration(shader_, made, decoration)) return;
      if (decoration == Decoration::RelaxedPrecision) {
        shader_[made].flags |= Flag::RelaxedPrecision;
      } else {
        decorate(shader_, made, decoration, note.literals().subspan(skipped));
      }
    };
    for (const Id id : annotations_of(shader_, whole)) {
      const Inst& note = shader_[id];
      if (note.op == Op::MemberDecorate && note.literal(0) == index) inherit(note, 2);
      if (note.op == Op::MemberName && note.literal(0) == index) own_name = string_in(note.literals().subspan(1));
    }
    for (const Id id : annotations_of(shader_, variable)) {
      if (shader_.op(id) == Op::Decorate) inherit(shader_[id], 1);
    }
    const std::string_view outer = name_of(shader_, variable);
    set_name(shader_, made, outer.empty() ? own_name : std::string(outer) + "_" + own_name);
  }

  void rewrite(Id id) {
    Inst& user = shader_[id];
    if (user.has(Trait::Weak) || is_access_chain(user.op)) return;
    for (Id& operand : user.operands()) {
      if (!chosen_.get(root_of(shader_, operand))) continue;
      DerefPath path(shader_, operand);
      const size_t level = split_level(path.root);
      if (path.indices.size() <= level) {
        split_access(shader_, id);
        return;
      }
      const Id variable = part(path.root, constant_index(shader_, path.indices[level]).value_or(0));
      path.indices.erase(path.indices.begin() + static_cast<ptrdiff_t>(level));
      Builder builder(shader_, construct_of(shader_, id));
      operand = path.indices.empty() ? variable : builder.access_chain(variable, path.indices);
    }
  }

  Shader& shader_;
  Interface interface_;
  ScalarCounts counts_;
  SideTable<bool> chosen_;
  SideTable<std::vector<Id>> parts_;
};

}  // namespace

bool lower_io_types(PassContext& context) {
  bool progress = false;
  while (IoSplitter(context.shader).run()) progress = true;
  return progress;
}

}  // namespace sheen
