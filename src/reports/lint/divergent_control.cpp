// A divergent condition parts the invocations until the end of its construct. If some of them then take an exit, they
// stay apart until its label. Only the absence that lasts longest matters, so that is all the state there is.
#include "reports/lint/divergent_control.h"

#include "ir/walk.h"

namespace sheen::linting {
namespace {

void keep_longer(Absence& kept, const Absence& other) {
  if (other.depth < kept.depth) kept = other;
}

Id divergent_operand(const Inst& branch) { return is_exit(branch.op) ? exit_condition(branch) : condition_of(branch); }

class AbsenceFinder {
 public:
  AbsenceFinder(Shader& shader, const DivergentValues& values, bool counts_discard)
      : shader_(shader), values_(values), counts_discard_(counts_discard) {}

  SideTable<Absence> run(Id function) {
    // The second walk knows who left a loop in an earlier iteration.
    for (int round = 0; round < 2; ++round) {
      open_ = {{function, {}}};
      walk(shader_, body_of(shader_, function), *this);
    }
    return std::move(found_);
  }

  void enter_block(Id block) {
    now_ = open_.back().on_entry;
    keep_longer(now_, arriving_.get(block));
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Convergent)) found_[id] = now_;
    if (inst.has(Trait::Construct)) {
      const uint32_t depth = depths_[id] = static_cast<uint32_t>(open_.size());
      if ((inst.op == Op::If || inst.op == Op::Switch) && values_.is_divergent(condition_of(inst)))
        keep_longer(now_, {depth, id, {}});
      open_.push_back({id, now_});
    } else if (is_exit(inst.op)) {
      visit_exit(id, inst);
    } else if (is_return(inst.op) || (counts_discard_ && (inst.op == Op::Kill || inst.op == Op::TerminateInvocation))) {
      leave_for(0, id);
    }
  }

  void leave(Id construct) {
    open_.pop_back();
    now_ = arriving_.get(construct);
    if (shader_.op(construct) == Op::Loop) keep_longer(now_, arriving_.get(body_of(shader_, construct)));
    if (now_.depth >= open_.size()) now_ = {};
  }

 private:
  struct Open {
    Id construct;
    Absence on_entry;
  };

  void visit_exit(Id id, const Inst& inst) {
    const Id label = exit_label(inst);
    const uint32_t depth = depths_.get(construct_of(shader_, label));
    if (is_conditional_exit(inst.op) && values_.is_divergent(exit_condition(inst))) keep_longer(now_, {depth, id, id});
    leave_for(depth, id);
    keep_longer(arriving_[label], now_);
  }

  // Those who are absent now miss the exit, and will find the others gone.
  void leave_for(uint32_t depth, Id exit) {
    if (!now_ || now_.depth <= depth) return;
    const Id meeting_place = open_[now_.depth].construct;
    now_ = {depth, now_.branch, exit};
    keep_longer(arriving_[meeting_place], now_);
  }

  Shader& shader_;
  const DivergentValues& values_;
  bool counts_discard_;
  std::vector<Open> open_;
  SideTable<uint32_t> depths_;
  SideTable<Absence> arriving_;  // by label
  SideTable<Absence> found_;
  Absence now_;
};

std::string_view describe_exit(const Shader& shader, const Inst& exit) {
  if (!is_exit(exit.op)) return is_return(exit.op) ? "some return here" : "some are discarded here";
  return shader.op(exit_label(exit)) == Op::Loop ? "some leave the loop here, while others go on" : "some leave here";
}

}  // namespace

SideTable<Absence> find_absences(Shader& shader, Id function, const DivergentValues& values, bool counts_discard) {
  return AbsenceFinder(shader, values, counts_discard).run(function);
}

std::vector<Note> explain_absence(Subject& subject, const Absence& absence, const DivergentValues& values) {
  const Shader& shader = subject.shader;
  std::vector<Note> notes;
  if (absence.exit)
    notes.push_back(subject.note(absence.exit, std::string(describe_exit(shader, shader[absence.exit]))));
  if (absence.exit != absence.branch)
    notes.push_back(
        subject.note(absence.branch, absence.exit ? "that is under this branch" : "it is under this branch"));
  values.explain(divergent_operand(shader[absence.branch]), "the condition", notes);
  return notes;
}

}  // namespace sheen::linting
