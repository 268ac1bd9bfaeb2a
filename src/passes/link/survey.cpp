// Follows each varying from its variable, through derefs and loads, to whatever uses its scalars.
#include "analysis/memory.h"
#include "ir/debug_info.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/link/varyings.h"

namespace sheen::linking {
namespace {

// The part of a varying that a pointer points to, or that a value holds.
struct View {
  Varying* varying = nullptr;
  uint32_t first = 0;
  Id vertex;
};

class Survey {
 public:
  explicit Survey(Varyings& varyings) : found_(varyings), shader_(varyings.shader), numbers_(varyings.numbers) {}

  void run() {
    for (Varying& varying : found_.all) views_[varying.variable] = {&varying, varying.first};
    for (const Id id : shader_.globals) {
      if (!shader_[id].removed()) visit(id);
    }
    for_each_in_shader(shader_, [&](Id id) { visit(id); });
    for (const Varying& varying : found_.all) {
      if (varying.is_whole && varying.is_loaded) mark_read(varying.first, varying.count);
    }
  }

 private:
  void visit(Id id) {
    if (is_debug_info(shader_, id)) return;
    const Inst& inst = shader_[id];
    const bool may_leave = inst.op == Op::Block || is_exit(inst.op) || inst.has(Trait::Construct | Trait::Terminator);
    if (may_leave || (inst.op != Op::Store && inst.has(Trait::Writes))) ++run_;
    for (size_t index = 0; index < inst.operands().size(); ++index) {
      const View view = views_.get(inst.operand(index));
      if (!view.varying) continue;
      if (is_pointer(shader_, shader_.type_of(inst.operand(index))))
        use_pointer(id, index, view);
      else if (!view.varying->is_whole)
        use_value(id, index, view);
    }
  }

  void use_pointer(Id id, size_t operand, const View& view) {
    const Inst& inst = shader_[id];
    Varying& varying = *view.varying;
    if (is_access_chain(inst.op)) {
      varying.chains.push_back(id);
      views_[id] = follow(inst, view);
      return;
    }
    const bool writes = inst.op == Op::Store || inst.op == Op::CopyMemory;
    if (operand != 0 || (!writes && !is_interpolation(inst.op) && inst.op != Op::Load)) {
      varying.is_whole = varying.is_loaded = true;
      varying.escapes |= inst.op != Op::CopyMemory;
      return;
    }
    varying.accesses.push_back({id, view.first, view.vertex});
    varying.is_loaded |= !writes;
    varying.is_whole |= inst.op == Op::CopyMemory || !is_plain_access(inst) || (varying.vertices && !view.vertex);
    if (varying.is_whole) return;
    if (!writes) {
      views_[id] = view;
      return;
    }
    const Id value = inst.operand(1);
    for (uint32_t scalar = 0; scalar < numbers_.count(shader_.type_of(value)); ++scalar)
      found_.scalars[view.first + scalar].writes.push_back({run_, view.vertex, numbers_.trace({value, scalar})});
  }

  View follow(const Inst& chain, View view) {
    Id type = held_type(shader_, base_of(chain));
    for (const Id index : indices_of(chain)) {
      const uint32_t known = constant_index(shader_, index).value_or(~0U);
      if (view.varying->vertices && !view.vertex) {
        view.vertex = index;
      } else if (known < element_count(shader_, type)) {
        view.first += numbers_.first(type, {known});
      } else {
        view.varying->is_whole = true;
        break;
      }
      type = element_type(shader_, type, known);
    }
    return view;
  }

  void use_value(Id id, size_t operand, const View& view) {
    const Inst& inst = shader_[id];
    const Id type = shader_.type_of(inst.operand(operand));
    if (inst.op == Op::CompositeExtract) {
      views_[id] = {view.varying, view.first + numbers_.first(type, inst.literals())};
    } else if (inst.op == Op::VectorShuffle) {
      const uint32_t start = operand == 0 ? 0 : lane_count(shader_, shader_.type_of(inst.operand(0)));
      for (const uint32_t lane : inst.literals()) {
        if (lane - start < lane_count(shader_, type)) mark_read(view.first + lane - start, 1);
      }
    } else {
      mark_read(view.first, numbers_.count(type));
    }
  }

  void mark_read(uint32_t first, uint32_t count) {
    for (Scalar& scalar : std::span(found_.scalars).subspan(first, count)) scalar.is_read = true;
  }

  Varyings& found_;
  Shader& shader_;
  const ScalarNumbers& numbers_;
  SideTable<View> views_;
  uint32_t run_ = 0;
};

}  // namespace

void survey_accesses(Varyings& varyings) { Survey(varyings).run(); }

}  // namespace sheen::linking
