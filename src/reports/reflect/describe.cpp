#include "reports/reflect/describe.h"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "analysis/interface.h"
#include "analysis/layout.h"
#include "analysis/resources.h"
#include "analysis/workgroup.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/entry_points.h"
#include "ir/glsl_type_name.h"
#include "ir/grammar.h"
#include "ir/strings.h"
#include "reports/reflect/usage.h"
#include "support/error.h"

namespace sheen {
namespace {

using Json = nlohmann::ordered_json;
using spv::Decoration;

constexpr int json_version = 1;
// Members are listed at every use of their struct, which a small module can make exponential.
constexpr size_t most_members = 200'000;
constexpr size_t deepest_struct = 64;

std::string_view enumerant_word(OperandKind kind, uint32_t value) {
  const Enumerant* found = find_enumerant(kind, value);
  return found != nullptr ? enumerant_name(*found) : "";
}

// The key for a decoration's number, if the JSON has one.
const char* key_of(Decoration decoration) {
  switch (decoration) {
    case Decoration::DescriptorSet: return "set";
    case Decoration::Binding: return "binding";
    case Decoration::InputAttachmentIndex: return "input_attachment_index";
    case Decoration::Location: return "location";
    case Decoration::Component: return "component";
    case Decoration::Index: return "index";
    case Decoration::Offset: return "offset";
    case Decoration::MatrixStride: return "matrix_stride";
    case Decoration::Stream: return "stream";
    case Decoration::XfbBuffer: return "xfb_buffer";
    case Decoration::XfbStride: return "xfb_stride";
    default: return nullptr;
  }
}

// A variable or a member, as its owner sees it.
struct Part {
  Id type;
  std::vector<Id> annotations;
  const Use* use = nullptr;
  Users of_whole;                       // who accesses something around it whole
  bool has_layout = false;              // offsets and strides mean something
  bool is_tracked = true;               // not behind a device address
  std::optional<uint32_t> entry;        // for an input or output: the entry point that it is listed under
  std::optional<InterfacePlace> place;  // likewise
  MatrixLayout matrix;
  size_t depth = 0;
};

Users united(const Users& first, const Users& second) {
  Users both;
  std::ranges::set_union(first, second, std::back_inserter(both));
  return both;
}

class Describer {
 public:
  Describer(const Shader& shader, const SideTable<Id>& defaults)
      : shader_(shader), defaults_(defaults), usage_(shader), interface_(shader) {}

  Json describe_module() {
    Json module;
    module["version"] = json_version;
    for (const char* list :
         {"entry_points", "bindings", "push_constants", "shader_records", "spec_constants", "pointees"})
      module[list] = Json::array();
    for (uint32_t entry = 0; entry < shader_.entry_points.size(); ++entry)
      module["entry_points"].push_back(describe_entry(entry));
    for (const Id id : shader_.globals) {
      if (is_global_variable(shader_, id)) add_resource(module, id);
      if (has_decoration(shader_, id, Decoration::SpecId)) module["spec_constants"].push_back(describe_constant(id));
    }
    // Describing one may find more.
    for (Json& listed = module["pointees"]; listed.size() < pointees_.size();)
      listed.push_back(describe_part({.type = pointees_[listed.size()], .has_layout = true, .is_tracked = false}));
    return module;
  }

 private:
  Json describe_entry(uint32_t index) {
    const Inst& entry = shader_[shader_.entry_points[index]];
    Json json;
    json["name"] = entry_point_name(entry);
    json["stage"] = enumerant_word(OperandKind::ExecutionModel, entry.literal(0));
    if (has_workgroups(entry)) json["workgroup_size"] = describe_workgroup(entry.operand(0));
    json["inputs"] = Json::array();
    json["outputs"] = Json::array();
    for (const Id variable : entry.operands().subspan(1)) {
      const Mode mode = mode_of(shader_, variable);
      if (mode != Mode::Input && mode != Mode::Output) continue;
      Part part = part_of(variable);
      part.entry = index;
      part.place = interface_.place_of(variable);
      Json described = describe_part(part);
      if (interface_.is_per_vertex(variable)) described["per_vertex"] = true;
      json[mode == Mode::Input ? "inputs" : "outputs"].push_back(std::move(described));
    }
    return json;
  }

  Json describe_workgroup(Id function) const {
    Json axes = Json::array();
    const std::optional<WorkgroupSize> size = find_workgroup_size(shader_, function);
    if (!size) return axes;
    for (const auto& [length, constant, lane] : *size) {
      if (!constant) {
        axes.emplace_back()["length"] = length;
      } else if (!is_vector(shader_, shader_.type_of(constant))) {
        axes.push_back(describe_length(constant));
      } else if (const Inst& value = shader_[defaults_.get(constant)]; lane < value.operands().size()) {
        axes.emplace_back(describe_length(value.operand(lane)))["computed"] = true;
      }
    }
    return axes;
  }

  Json describe_length(Id constant) const {
    Json json;
    json["length"] = value_of(constant);
    if (const std::optional<uint32_t> id = decoration_value(shader_, constant, Decoration::SpecId))
      json["spec_id"] = *id;
    else if (shader_.op(constant) == Op::SpecConstantOp)
      json["computed"] = true;
    return json;
  }

  Json value_of(Id constant) const {
    const std::optional<uint64_t> bits = scalar_bits(shader_, defaults_.get(constant));
    const Id type = shader_.type_of(constant);
    if (!bits || shader_.contents(type).any(Content::Exotic)) return nullptr;
    if (is_bool(shader_, type)) return *bits != 0;
    if (is_float(shader_, type)) return to_double(*bits, bit_width(shader_, type));
    if (is_signed(shader_, type)) return sign_extend(*bits, bit_width(shader_, type));
    return *bits;
  }

  Json describe_constant(Id constant) const {
    Json json;
    json["name"] = name_of(shader_, constant);
    json["id"] = decoration_value(shader_, constant, Decoration::SpecId).value_or(0);
    json["type"] = glsl_type_name(shader_, shader_.type_of(constant));
    json["default"] = value_of(constant);
    json["used_by"] = usage_.of(constant) != nullptr ? usage_.of(constant)->of_some : Users();
    return json;
  }

  Part part_of(Id variable) const {
    Part part{.type = held_type(shader_, variable), .use = usage_.of(variable)};
    if (!part.type && !shader_[variable].operands().empty()) part.type = shader_[variable].operand(0);
    for (const Id annotation : annotations_of(shader_, variable)) part.annotations.push_back(annotation);
    return part;
  }

  void add_resource(Json& module, Id variable) {
    Part part = part_of(variable);
    const Mode mode = mode_of(shader_, variable);
    part.has_layout = mode != Mode::UniformConstant && mode != Mode::AtomicCounter;
    if (mode == Mode::PushConstant) module["push_constants"].push_back(describe_part(part));
    if (mode == Mode::ShaderRecordBufferKHR) module["shader_records"].push_back(describe_part(part));
    if (const std::optional<DescriptorKind> kind = descriptor_kind(shader_, mode, part.type))
      module["bindings"].push_back(describe_part(part, names_of(*kind).word));
  }

  // The recursion is at most deepest_struct deep.
  Json describe_part(const Part& part, std::string_view kind = {}) {
    if (++member_count_ > most_members) fail("the shader has over {} members to describe", most_members);
    if (part.depth > deepest_struct) fail("structs nest over {} deep, which is too deep to describe", deepest_struct);
    Json json;
    json["name"] = "";
    if (!kind.empty()) json["kind"] = kind;
    Json arrays = Json::array();
    Id type = part.type;
    for (; is_array(shader_, type); type = shader_[type].operand(0)) arrays.push_back(describe_array(type));
    json["type"] = glsl_type_name(shader_, type);
    add_type_details(json, type);
    if (!arrays.empty()) json["array"] = std::move(arrays);
    for (const Id annotation : part.annotations) add_annotation(json, shader_[annotation]);
    if (part.place && part.place->kind == InterfacePlace::Kind::Location)
      json["location"] = part.place->number + part.place->offset;

    const Users users = part.use != nullptr ? united(part.of_whole, part.use->of_some) : part.of_whole;
    if (part.entry)
      json["used"] = std::ranges::binary_search(users, *part.entry);
    else if (part.is_tracked)
      json["used_by"] = users;

    Json members = shader_.op(type) == Op::TypeStruct ? describe_members(part, type) : Json();
    if (part.has_layout) {
      // An array of descriptors takes no room in any of them.
      const bool is_strided = kind.empty() && type != part.type;
      json["size"] = is_strided ? size_of_array(json["array"][0]) : size_of(type, part, members);
    }
    if (!members.is_null()) json["members"] = std::move(members);
    return json;
  }

  Json describe_array(Id type) const {
    Json json;
    if (shader_.op(type) == Op::TypeArray) {
      json = describe_length(shader_[type].operand(1));
    } else {
      json["length"] = 0U;
    }
    if (const std::optional<uint32_t> stride = declared_stride(shader_, type)) json["stride"] = *stride;
    return json;
  }

  void add_type_details(Json& json, Id type) {
    if (shader_.op(type) == Op::TypeSampledImage) type = shader_[type].operand(0);
    const Inst& inst = shader_[type];
    if (inst.op == Op::TypeStruct) json["type_name"] = name_of(shader_, type);
    if (inst.op == Op::TypePointer) {
      uint32_t& count = pointee_counts_[inst.operand(0)];
      if (count == 0) {
        pointees_.push_back(inst.operand(0));
        count = static_cast<uint32_t>(pointees_.size());
      }
      json["pointee"] = count - 1;
    }
    if (inst.op != Op::TypeImage) return;
    Json& image = json["image"];
    image["dim"] = enumerant_word(OperandKind::Dim, inst.literal(0));
    image["depth"] = inst.literal(1) == 1;
    image["arrayed"] = inst.literal(2) != 0;
    image["multisampled"] = inst.literal(3) != 0;
    image["format"] = enumerant_word(OperandKind::ImageFormat, inst.literal(5));
    image["component_type"] = glsl_type_name(shader_, inst.operand(0));
  }

  static void add_annotation(Json& json, const Inst& annotation) {
    const bool is_of_member = annotation.op == Op::MemberName || is_member_decoration(annotation.op);
    const std::span<const uint32_t> words = annotation.literals().subspan(is_of_member ? 1 : 0);
    if (is_name(annotation.op)) {
      json["name"] = string_in(words);
      return;
    }
    const Decoration decoration = decoration_of(annotation);
    if (words.size() == 1) {
      json["decorations"].push_back(enumerant_word(OperandKind::Decoration, words[0]));
    } else if (decoration == Decoration::BuiltIn) {
      json["built_in"] = enumerant_word(OperandKind::BuiltIn, words[1]);
    } else if (decoration == Decoration::UserSemantic) {
      json["semantic"] = string_in(words.subspan(1));
    } else if (const char* key = key_of(decoration)) {
      json[key] = words[1];
    }
  }

  Json describe_members(const Part& whole, Id type) {
    const std::span<const Id> types = shader_[type].operands();
    std::vector<std::vector<Id>> annotations(types.size());
    for (const Id id : annotations_of(shader_, type)) {
      if (shader_.op(id) == Op::MemberName || is_member_decoration(shader_.op(id)))
        annotations[shader_[id].literal(0)].push_back(id);
    }
    const std::vector<MemberLayout> layouts = member_layouts(shader_, type);
    Part member = whole;
    ++member.depth;
    if (whole.use != nullptr) member.of_whole = united(whole.of_whole, whole.use->of_all);
    Json members = Json::array();
    bool is_placed = true;  // no length since the last given location awaits specialisation
    for (uint32_t index = 0; index < types.size(); ++index) {
      member.type = types[index];
      member.annotations = std::move(annotations[index]);
      member.matrix = layouts[index].matrix;
      member.use = whole.use != nullptr && whole.use->members.contains(index) ? whole.use->members.at(index) : nullptr;
      is_placed = is_placed || find_member_decoration(shader_, type, index, Decoration::Location);
      member.place =
          whole.place && is_placed ? std::optional(interface_.part(*whole.place, type, index)) : std::nullopt;
      is_placed = is_placed && interface_.locations(types[index]) != 0;
      members.push_back(describe_part(member));
    }
    return members;
  }

  static uint64_t number_at(const Json& json, const char* key) {
    const auto found = json.find(key);
    return found != json.end() && found->is_number() ? found->get<uint64_t>() : 0;
  }

  static uint64_t size_of_array(const Json& array) { return number_at(array, "length") * number_at(array, "stride"); }

  uint64_t size_of(Id type, const Part& part, const Json& members) const {
    if (is_pointer(shader_, type)) return sizeof(uint64_t);
    if (is_scalar(shader_, scalar_type(shader_, type))) return lane_count(shader_, type) * bit_width(shader_, type) / 8;
    if (shader_.op(type) == Op::TypeMatrix) return matrix_size(shader_, type, part.matrix).value_or(0);
    uint64_t end = 0;
    for (const Json& member : members) end = std::max(end, number_at(member, "offset") + number_at(member, "size"));
    return end;
  }

  const Shader& shader_;
  const SideTable<Id>& defaults_;
  Usage usage_;
  Interface interface_;
  std::vector<Id> pointees_;
  SideTable<uint32_t> pointee_counts_;  // its index plus one
  size_t member_count_ = 0;
};

}  // namespace

std::string describe_as_json(const Shader& shader, const SideTable<Id>& defaults) {
  return Describer(shader, defaults).describe_module().dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sheen
