#include "spirv/read_globals.h"

#include "ir/check/verify.h"
#include "ir/constants.h"
#include "ir/placement.h"
#include "ir/types.h"
#include "support/error.h"

namespace sheen {

void reject_opencl() { fail("this is an OpenCL kernel, which is out of scope: Sheen compiles shaders only"); }

void GlobalReader::read(const RawInst& raw) {
  if (raw.op == Op::Nop) return;
  if (raw.op == Op::TypeForwardPointer) {
    read_forward_pointer(raw);
    return;
  }
  const Decoded decoded = decoder_.decode(raw);
  if (raw.op == Op::Line) {
    const Id file = decoder_.lookup(decoded.ids[0]);
    if (shader_.op(file) != Op::String) fail("%{} is not a string", decoded.ids[0]);
    location_ = shader_.add_location({file, decoded.literals[0], decoded.literals[1]});
  } else if (raw.op == Op::NoLine) {
    forget_location();
  } else if (raw.op == Op::ExtInstImport) {
    extended_.read_import(decoded);
  } else if (is_ext_inst(raw.op)) {
    extended_.declare(raw, decoded);
  } else if (const Id declared = decoder_.entry(decoded.result).id; incomplete_.get(declared)) {
    complete_forward_pointer(declared, decoded);
  } else {
    read_declaration(decoded);
  }
}

void GlobalReader::read_forward_pointer(const RawInst& raw) {
  const Decoded decoded = decoder_.decode(raw);
  const Id pointer = shader_.add_global(Op::TypePointer, {}, {void_type(shader_)}, decoded.literals);
  decoder_.define(decoded.ids[0], IdKind::Defined, pointer);
  incomplete_[pointer] = true;
  forward_pointers_.push_back({pointer, raw.offset});
}

void GlobalReader::complete_forward_pointer(Id pointer, const Decoded& decoded) {
  if (decoded.op != Op::TypePointer || decoded.literals[0] != shader_[pointer].literal(0)) {
    fail("it does not match the OpTypeForwardPointer of %{}", decoded.result);
  }
  const Id pointee = decoder_.lookup_type(decoded.ids[0]);
  if (incomplete_.get(pointee)) fail("it points to a pointer that is only declared");
  shader_[pointer].operand(0) = pointee;
  incomplete_[pointer] = false;
  check_instruction(shader_, pointer);
}

void GlobalReader::read_declaration(const Decoded& decoded) {
  SmallVector<Id> operands;
  for (const uint32_t id : decoded.ids) operands.push_back(decoder_.lookup(id));
  const Id type = op_info(decoded.op).has_type ? decoder_.lookup_type(decoded.type) : Id{};
  const IdEntry& entry = decoder_.entry(decoded.result);
  const uint32_t first_new = shader_.id_bound();
  Op op = decoded.op;
  const bool replicates = op == Op::ConstantCompositeReplicateEXT || op == Op::SpecConstantCompositeReplicateEXT;
  // Passes, and whatever reads the workgroup size, know vectors in one form.
  if (replicates && is_vector(shader_, type) && lane_count(shader_, type) <= 4) {
    op = op == Op::ConstantCompositeReplicateEXT ? Op::ConstantComposite : Op::SpecConstantComposite;
    operands.resize(lane_count(shader_, type), Id(operands[0]));
  }
  Id id;
  if (entry.decorated || !is_interned_op(op)) {
    id = shader_.add_global(op, type, operands, decoded.literals);
    shader_[id].flags = entry.flags - Flag::Pinned;
    if (decoded.op == Op::Variable) shader_[id].set_location(location_);
  } else if (decoded.op == Op::ConstantNull) {
    id = null_constant(shader_, type);
  } else {
    id = shader_.intern(op, type, operands, decoded.literals);
  }
  if (id.index >= first_new) check_instruction(shader_, id);
  nesting_.check(shader_, id);
  if ((decoded.op == Op::Variable || decoded.op == Op::UntypedVariableKHR) && mode_of(shader_, id) == Mode::Function)
    fail("a Function variable must be in a function");
  decoder_.define(decoded.result, IdKind::Defined, id).wide =
      type && shader_.op(type) == Op::TypeInt && bit_width(shader_, type) == 64;
}

void GlobalReader::finish() {
  for (const Unfinished& pointer : forward_pointers_) {
    decoder_.binary.at(pointer.offset);
    if (incomplete_.get(pointer.id)) fail("the pointer type is never defined");
  }
}

}  // namespace sheen
