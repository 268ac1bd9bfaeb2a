#include "reports/host/structs.h"

#include <algorithm>

#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/glsl_type_name.h"
#include "ir/strings.h"
#include "reports/host/shape.h"
#include "support/format.h"

namespace sheen {
namespace {

bool is_filled_by_host(Mode mode) {
  return mode == Mode::Uniform || mode == Mode::StorageBuffer || mode == Mode::PushConstant ||
         mode == Mode::ShaderRecordBufferKHR;
}

// HLSL's rows are SPIR-V's columns.
bool has_matrices_of_hlsl(const Shader& shader) {
  return std::ranges::any_of(shader.source_notes, [&](Id id) {
    if (shader[id].op != Op::Source) return false;
    const auto language = static_cast<spv::SourceLanguage>(shader[id].literal(0));
    return language == spv::SourceLanguage::HLSL || language == spv::SourceLanguage::Slang;
  });
}

HostType array_of(HostType element, uint64_t length) {
  element.lengths.insert(element.lengths.begin(), length);
  element.size *= length;
  return element;
}

// A struct whose fields are added in the order of their offsets.
class StructDraft {
 public:
  explicit StructDraft(HostLanguage language) : names_(language) {}

  HostNames& names() { return names_; }

  // `name` is one that names() gave.
  void add(const std::string& name, const HostType& type, uint64_t offset, const std::string& comment) {
    pad_to(offset);
    draft_.fields.push_back({name, type, offset, comment});
    draft_.size += type.size;
  }

  HostStruct finish(uint64_t size) {
    pad_to(size);
    const uint32_t natural = alignment();
    uint32_t packing = natural;
    const auto is_misplaced = [&](const HostField& field) {
      return field.offset % std::min(field.type.alignment, packing) != 0;
    };
    while (size % packing != 0 || std::ranges::any_of(draft_.fields, is_misplaced)) packing /= 2;
    if (packing != natural) draft_.packing = packing;
    return draft_;
  }

  uint32_t alignment() const {
    uint32_t most = 1;
    for (const HostField& field : draft_.fields) most = std::max(most, field.type.alignment);
    return draft_.packing != 0 ? draft_.packing : most;
  }

 private:
  // No other name starts with an underscore and a letter.
  void pad_to(uint64_t offset) {
    if (offset == draft_.size) return;
    draft_.fields.push_back({formatted("_pad{}", pads_++), array_of({}, offset - draft_.size), draft_.size, "", true});
    draft_.size = offset;
  }

  HostNames names_;
  HostStruct draft_;
  uint32_t pads_ = 0;
};

// Its recursion is bounded by BufferShapes::size_of, which has seen each type first.
class StructMaker {
 public:
  StructMaker(const Shader& shader, const SideTable<Id>& defaults, HostNames& names, HostDeclarations& host)
      : shader_(shader), shapes_(shader, defaults), names_(names), host_(host) {}

  void add_all() {
    for (const Id id : shader_.globals) {
      note_stride(id);
      if (shader_.op(id) == Op::TypeStruct) names_.set_aside(name_of(shader_, id));
    }
    for (const Id id : shader_.globals) {
      if (is_global_variable(shader_, id) && is_filled_by_host(mode_of(shader_, id))) add_block(id);
    }
    for (const Id id : shader_.globals) {
      if (shader_.op(id) != Op::TypePointer || mode_of_type(shader_, id) != Mode::PhysicalStorageBuffer) continue;
      const Id target = without_array_levels(shader_, pointee_type(shader_, id));
      if (shapes_.has_offsets(target) && !made_any_.get(target)) add_outermost(target);
    }
  }

 private:
  // A struct that is also an element takes the size of one where it has room, so that one type serves for both.
  void note_stride(Id type) {
    if (!is_array(shader_, type) && shader_.op(type) != Op::TypePointer) return;
    uint32_t& stride = strides_[shader_[type].operand(0)];
    if (stride == 0) stride = declared_stride(shader_, type).value_or(0);
  }

  void add_block(Id variable) {
    Id type = held_type(shader_, variable);
    if (!type && !shader_[variable].operands().empty()) type = shader_[variable].operand(0);
    if (type) type = without_array_levels(shader_, type);
    if (!type || shader_.op(type) != Op::TypeStruct || made_any_.get(type)) return;
    // DXC names blocks like "type.StructuredBuffer.float", and rust-gpu not at all.
    if (const std::string_view name = name_of(shader_, type); name.empty() || name.starts_with("type."))
      block_variables_[type] = variable;
    add_outermost(type);
  }

  void add_outermost(Id type) { type_within({{}, type}, UINT64_MAX); }

  std::string name_of_struct(Id type) const {
    const Id variable = block_variables_.get(type);
    for (const Id owner : {variable, type}) {
      if (owner && !plain_name(name_of(shader_, owner)).empty()) return std::string(name_of(shader_, owner));
    }
    if (!variable) return "Struct";
    if (mode_of(shader_, variable) == Mode::PushConstant) return "PushConstants";
    if (mode_of(shader_, variable) == Mode::ShaderRecordBufferKHR) return "ShaderRecord";
    const auto [set, binding] = binding_of(shader_, variable);
    return formatted("Set{}Binding{}", set, binding);
  }

  bool is_struct(const BufferShape& shape) const {
    return shape.levels.empty() && shader_.op(shape.leaf) == Op::TypeStruct;
  }

  // The shape's own type, which takes at most `room` bytes unless it is an array.
  HostType type_within(const BufferShape& shape, uint64_t room) {
    if (!shape.levels.empty()) {
      const auto [length, stride, is_matrix] = shape.levels[0];
      BufferShape element = shape.element();
      const uint32_t number_size = first_scalar_size(shader_, shape.leaf);
      if (is_matrix && stride % number_size == 0) element.lanes = static_cast<uint32_t>(stride / number_size);
      return array_of(type_of_size(element, stride), length);
    }
    if (!is_struct(shape))
      return shape.lanes == 1 ? number_type(shape.leaf) : array_of(number_type(shape.leaf), shape.lanes);
    const BufferSize size = shapes_.size_of(shape);
    const uint64_t stride = strides_.get(shape.leaf);
    const bool fits_stride = stride != 0 && stride >= size.least && stride <= room && !is_open(shape.leaf);
    return struct_type(shape.leaf, fits_stride ? stride : std::min(size.whole, room));
  }

  bool is_open(Id type) const {
    return std::ranges::any_of(shader_[type].operands(),
                               [&](Id part) { return shader_.op(part) == Op::TypeRuntimeArray; });
  }

  HostType type_of_size(const BufferShape& shape, uint64_t size) {
    if (is_struct(shape)) return struct_type(shape.leaf, size);
    if (shapes_.size_of(shape).whole == size) return type_within(shape, size);
    StructDraft draft(names_.language());
    add_field(draft, draft.names().take("value"), shape, 0, size, "");
    const std::string number = glsl_type_name(shader_, shape.leaf);
    const std::string lanes = shape.lanes > 1 ? formatted("{}", shape.lanes) : "";
    return declare(shape.levels.empty() ? formatted("Padded_{}{}", number, lanes) : "Padded_array", draft, size);
  }

  HostType number_type(Id number) const {
    const uint32_t size = first_scalar_size(shader_, number);
    HostType::Kind kind = is_signed(shader_, number) ? HostType::Kind::Signed : HostType::Kind::Unsigned;
    if (is_float(shader_, number) && size >= 4) kind = HostType::Kind::Float;
    return {.kind = kind, .alignment = size, .size = size};
  }

  HostType struct_type(Id type, uint64_t size) {
    if (const auto known = made_.find({type, size}); known != made_.end()) return known->second;
    made_any_[type] = true;
    const std::string name = name_of_struct(type);
    const std::vector<BufferMember> members = shapes_.members_of(type);
    StructDraft draft(names_.language());
    const std::vector<std::string> member_names = names_of_members(type, draft.names());
    for (size_t at = 0; at < members.size(); ++at) {
      const BufferMember& member = members[at];
      const uint64_t end = at + 1 < members.size() ? members[at + 1].offset : size;
      if (member.shape.is_unsized())
        add_elements(formatted("{}_{}", name, member_names[member.index]), member, comment_on(type, member));
      else
        add_field(draft, member_names[member.index], member.shape, member.offset, end - member.offset,
                  comment_on(type, member));
    }
    return made_[{type, size}] = size != 0 ? declare(name, draft, size) : HostType{.size = 0};
  }

  std::vector<std::string> names_of_members(Id type, HostNames& scope) const {
    std::vector<std::string> names(shader_[type].operands().size());
    for (const Id id : annotations_of(shader_, type)) {
      const Inst& note = shader_[id];
      if (note.op == Op::MemberName) names[note.literal(0)] = string_in(note.literals().subspan(1));
    }
    for (const std::string& name : names) scope.set_aside(name);
    for (size_t index = 0; index < names.size(); ++index)
      names[index] = scope.take(plain_name(names[index]).empty() ? formatted("member{}", index) : names[index]);
    return names;
  }

  // HLSL's packing may put the next member in the padding of an array's last element, which then stands apart.
  void add_field(StructDraft& draft, const std::string& name, BufferShape shape, uint64_t offset, uint64_t room,
                 const std::string& comment) {
    if (shape.levels.empty() || shapes_.size_of(shape).whole <= room) {
      if (const HostType type = type_within(shape, room); type.size != 0) draft.add(name, type, offset, comment);
      return;
    }
    const uint64_t before_last = --shape.levels[0].length * shape.levels[0].stride;
    if (before_last != 0) draft.add(name, type_within(shape, room), offset, comment);
    add_field(draft, before_last != 0 ? draft.names().take(name + "_last") : name, shape.element(),
              offset + before_last, room - before_last, "");
  }

  void add_elements(const std::string& wanted, const BufferMember& member, const std::string& comment) {
    const HostType type = type_of_size(member.shape.element(), member.shape.levels[0].stride);
    const std::string name = names_.take(wanted);
    host_.elements.push_back({name, type, comment});
    host_.constants.push_back({names_.take_constant(name + "_offset"), member.offset, ""});
  }

  // In the terms of the shader's language.
  std::string describe_matrix(Id type, bool row_major) const {
    const Id vector = shader_[type].operand(0);
    const std::string name = is_hlsl_ ? formatted("{}{}x{}", glsl_type_name(shader_, scalar_type(shader_, vector)),
                                                  element_count(shader_, type), lane_count(shader_, vector))
                                      : glsl_type_name(shader_, type);
    return formatted("{}, [{}]", name, row_major != is_hlsl_ ? "row][column" : "column][row");
  }

  // What the host's type does not say.
  std::string comment_on(Id whole, const BufferMember& member) const {
    std::vector<std::string> remarks;
    Id type = shader_[whole].operand(member.index);
    for (; is_array(shader_, type); type = shader_[type].operand(0)) {
      if (shader_.op(type) == Op::TypeArray && !is_known_constant(shader_, shader_[type].operand(1)))
        remarks = {"the length is a specialisation constant's default"};
    }
    const Id leaf = member.shape.leaf;
    if (shader_.op(type) == Op::TypeMatrix) remarks.push_back(describe_matrix(type, member.row_major));
    if (is_float(shader_, leaf) && bit_width(shader_, leaf) < 32)
      remarks.push_back(formatted("the bits of {}", glsl_type_name(shader_, leaf)));
    if (is_pointer(shader_, leaf)) {
      const Id target = pointee_type(shader_, leaf);
      const std::string name = target ? plain_name(name_of(shader_, target)) : "";
      remarks.push_back(name.empty() ? "a device address" : "the device address of " + name);
    }
    std::string comment;
    for (const std::string& remark : remarks) comment += (comment.empty() ? "" : "; ") + remark;
    return comment;
  }

  // One struct of the source may be several types of the module, with the same layout or not.
  HostType declare(const std::string& wanted, StructDraft& draft, uint64_t size) {
    HostStruct made = draft.finish(size);
    const auto [known, is_new] = declared_.try_emplace({wanted, made.fields});
    if (is_new) {
      known->second = made.name = names_.take(wanted);
      host_.structs.push_back(std::move(made));
    }
    return {.kind = HostType::Kind::Struct, .alignment = draft.alignment(), .name = known->second, .size = size};
  }

  const Shader& shader_;
  bool is_hlsl_ = has_matrices_of_hlsl(shader_);
  BufferShapes shapes_;
  HostNames& names_;
  HostDeclarations& host_;
  SideTable<uint32_t> strides_;
  SideTable<Id> block_variables_;  // for blocks that take their variable's name
  SideTable<bool> made_any_;
  std::map<std::pair<Id, uint64_t>, HostType> made_;  // by type and size
  std::map<std::pair<std::string, std::vector<HostField>>, std::string> declared_;
};

}  // namespace

void add_host_structs(const Shader& shader, const SideTable<Id>& defaults, HostNames& names, HostDeclarations& host) {
  StructMaker(shader, defaults, names, host).add_all();
}

}  // namespace sheen
