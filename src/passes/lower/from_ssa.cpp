// Replaces the Params of constructs with registers. Each edge writes them, and each use reads one just before it, so a
// back end can treat a read as an operand and not as a copy. Other values stay as they are: they are written once.
//
// Params that flow into one another share a register unless one is live where the other is defined.
#include <algorithm>
#include <vector>

#include "analysis/liveness.h"
#include "ir/branch_weights.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

constexpr Flags register_flags = float_flags | Flag::RelaxedPrecision;

class Coalescer {
 public:
  Coalescer(Shader& shader, Id function, const Structure& structure)
      : shader_(shader), structure_(structure), live_(shader, function, LiveRanges::Of::Params) {
    for (const Id param : live_.values()) {
      if (structure.label_of(param) != body_of(shader, function)) params_.push_back(param);
    }
    for (const Id param : params_) web_[param] = param;
    for (const Id param : params_) {
      for_each_source(param, [&](Id source) { web_[find_web(source)] = find_web(param); });
    }
  }

  const std::vector<Id>& params() const { return params_; }

  // Each Register is declared in the innermost block that holds all its Params.
  SideTable<Id> assign() {
    for (const Id param : params_) {
      const Id chosen = registers_[param] = latest_[find_web(param)] = choose(param);
      tenants_[chosen].push_back(param);
      Id& anchor = anchors_[chosen];
      while (!structure_.encloses(structure_.parent(anchor), param))
        anchor = structure_.parent(structure_.parent(anchor));
    }
    for (const Id made : made_) shader_.insert_before(anchors_.get(made), made);
    return std::move(registers_);
  }

 private:
  template <class Action>
  void for_each_source(Id param, Action action) const {
    structure_.for_each_edge(structure_.label_of(param), [&](Id edge) {
      const Id source = edge_values(shader_[edge])[structure_.index_of(param)];
      if (web_.get(source)) action(source);
    });
  }

  Id find_web(Id param) {
    while (web_[param] != param) param = web_[param] = web_[web_[param]];
    return param;
  }

  bool is_free(Id candidate, Id param) {
    if (!candidate || shader_[candidate].flags != (shader_[param].flags & register_flags)) return false;
    const uint32_t now = live_.position(param);
    std::vector<Id>& tenants = tenants_[candidate];
    std::erase_if(tenants, [&](Id tenant) {
      return live_.position(tenant) < now && (live_.ranges(tenant).empty() || live_.ranges(tenant).back().end <= now);
    });
    return std::ranges::none_of(tenants,
                                [&](Id tenant) { return live_.position(tenant) == now || live_.is_live(tenant, now); });
  }

  Id choose(Id param) {
    const Id label = structure_.label_of(param);
    const Id construct = construct_of(shader_, label);
    // A case's values on entry are written before its switch, whichever case is taken.
    if (label == construct || shader_.op(construct) != Op::Switch) {
      Id chosen;
      for_each_source(param, [&](Id source) {
        if (!chosen && is_free(registers_.get(source), param)) chosen = registers_.get(source);
      });
      if (chosen) return chosen;
      if (const Id latest = latest_.get(find_web(param)); is_free(latest, param)) return latest;
    }
    const Inst& inst = shader_[param];
    made_.push_back(shader_.create(Op::Register, pointer_type(shader_, Mode::Function, inst.type), {}, {},
                                   inst.flags & register_flags));
    anchors_[made_.back()] = construct;
    return made_.back();
  }

  Shader& shader_;
  const Structure& structure_;
  LiveRanges live_;
  std::vector<Id> params_;
  std::vector<Id> made_;
  SideTable<Id> web_;     // a union-find of the Params that flow into one another
  SideTable<Id> latest_;  // by web: the register that was last given out in it
  SideTable<Id> registers_;
  SideTable<Id> anchors_;               // by register: the construct before which it is declared
  SideTable<std::vector<Id>> tenants_;  // by register: its Params that may still be live
};

class RegisterWriter {
 public:
  RegisterWriter(Shader& shader, SideTable<Id> registers) : shader_(shader), registers_(std::move(registers)) {}

  void visit(Id id) {
    Inst& inst = shader_[id];
    if (inst.has(Trait::Weak)) return;
    if (is_exit(inst.op) && !edge_values(inst).empty()) {
      visit_exit(id);
      if (inst.removed()) return;
    }
    Builder builder(shader_, id);
    for (const Id block : inst.has(Trait::Construct) ? blocks_of(inst) : Ids{}) {
      collect_copies(block, block);
      emit_copies(builder);
    }
    for (Id& operand : inst.operands()) {
      if (registers_.get(operand)) operand = read(builder, operand);
    }
  }

 private:
  struct Copy {
    Id to;
    Id value;  // a Param stands for its register
  };

  Id read(Builder& builder, Id param) const {
    const Inst& inst = shader_[param];
    return builder.emit(Op::ReadRegister, inst.type, {registers_.get(param)}, {}, inst.flags & Flag::NonUniform);
  }

  void collect_copies(Id edge, Id label) {
    const std::span<const Id> values = edge_values(shader_[edge]);
    if (values.empty()) return;
    for (size_t index = 0; const Id param : params_of(shader_, label)) {
      const Copy copy{registers_.get(param), values[index++]};
      if (copy.to != registers_.get(copy.value) && !is_undef(shader_, copy.value)) copies_.push_back(copy);
    }
    shader_.truncate_operands(edge, first_edge_value(shader_.op(edge)));
  }

  // The writes of a conditional exit happen only if it is taken, so it becomes an if.
  void visit_exit(Id id) {
    const Inst& exit = shader_[id];
    collect_copies(id, exit_label(exit));
    Builder builder(shader_, id);
    if (exit.op == Op::Exit || copies_.empty()) {
      emit_copies(builder);
      return;
    }
    const Id branch = builder.make_if(exit_condition(exit));
    set_weights(shader_, branch, weights_of(exit));
    builder.move_to(shader_[branch].operand(exit.op == Op::ExitIf ? 2 : 1));
    builder.exit(branch);
    builder.move_to(shader_[branch].operand(exit.op == Op::ExitIf ? 1 : 2));
    emit_copies(builder);
    builder.exit(exit_label(exit));
    shader_.remove(id);
  }

  // The copies are meant to happen at once. A register is written when no other copy still has to read it, and a cycle
  // is broken by reading one register early.
  void emit_copies(Builder& builder) {
    for (uint32_t index = 0; index < copies_.size(); ++index) {
      waiting_[copies_[index].to].writer = index + 1;
      if (const Id source = registers_.get(copies_[index].value)) ++waiting_[source].readers;
    }
    const auto release = [&](Copy& copy) {
      const Id source = registers_.get(copy.value);
      copy.value = read(builder, copy.value);
      --waiting_[source].readers;
      return source;
    };
    const auto write_from = [&](Id target) {
      while (target && waiting_[target].writer != 0 && waiting_[target].readers == 0) {
        Copy& copy = copies_[std::exchange(waiting_[target].writer, 0) - 1];
        target = registers_.get(copy.value) ? release(copy) : Id{};
        builder.emit(Op::WriteRegister, {}, {copy.to, copy.value});
      }
    };
    for (const Copy& copy : copies_) write_from(copy.to);
    for (Copy& copy : copies_) {
      if (waiting_[copy.to].writer != 0 && registers_.get(copy.value)) write_from(release(copy));
    }
    copies_.clear();
  }

  struct Waiting {
    uint32_t writer = 0;  // the index plus one of the copy that has yet to write it
    uint32_t readers = 0;
  };

  Shader& shader_;
  SideTable<Id> registers_;
  SideTable<Waiting> waiting_;
  std::vector<Copy> copies_;
};

}  // namespace

bool convert_from_ssa(PassContext& context, Id function) {
  Shader& shader = context.shader;
  if (!context.analyses.inventory(function).holds_construct()) return false;
  Coalescer coalescer(shader, function, context.analyses.structure(function));
  if (coalescer.params().empty()) return false;
  RegisterWriter writer(shader, coalescer.assign());
  walk(shader, body_of(shader, function), writer);
  for (const Id param : coalescer.params()) shader.remove(param);
  return true;
}

}  // namespace sheen
