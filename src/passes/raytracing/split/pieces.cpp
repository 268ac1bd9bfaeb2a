// Copies the code that can run between one call and the next. For a call inside constructs, that is the rest of its
// block, then whatever that block's exits lead to, and so on outwards:
//
//   loop { A; call; B; continue }; C      =>      scope { B; loop { A; call; return } }; C
//
// Each such run of code either defines a value itself or takes it from the frame, so no Param ever has to merge the
// two. A value from the frame is still there at the next call, and only the others are stored.
#include "passes/raytracing/split/pieces.h"

#include "passes/raytracing/stage.h"
#include "support/small_vector.h"

namespace sheen::rt {
namespace {

class PieceMaker {
 public:
  PieceMaker(const SplitPlan& plan, SplitFunction& split)
      : plan_(plan), shader_(plan.shader), split_(split), body_(body_of(shader_, split.pieces.front())) {
    for (uint32_t number = 0; const Frame& frame : split.frames) {
      numbers_[frame.call] = ++number;
      for (Id id = frame.call; id && !std::exchange(holds_call_[id], true);) id = plan.structure.parent(id);
    }
  }

  // Returns the piece's body.
  Id make(uint32_t number) {
    piece_ = number;
    block_ = shader_.create(Op::Block);
    declarations_ = shader_.create(Op::Block);
    const Id start = number == 0 ? body_ : split_.frames[number - 1].call;
    ++run_;
    copy_from(shader_[start].next);
    for (Id block = number == 0 ? body_ : plan_.structure.parent(start); block != body_;) {
      go_on_after(block);
      block = plan_.structure.parent(shader_[block].owner());
    }
    if (const Id first = shader_[declarations_].next; first != declarations_)
      shader_.move_before(after_params(shader_, block_), first, shader_[declarations_].prev);
    return block_;
  }

 private:
  // What stands for an instruction or a block in one run.
  struct Copy {
    Id id;
    uint32_t run = 0;
    bool is_reached = false;  // of a label
  };
  struct Reload {
    Id id;
    Scalars scalars = 0;
    Id block;
    uint32_t run = 0;
  };
  struct Declaration {
    Id id;
    uint32_t piece = 0;
  };
  struct Cursor {
    Id next;
    Id block;  // the copy
    // Reloads go to their uses, but not into a loop that makes no call.
    Id reload_before;
    Id reload_block;
    Id after;  // the construct that `next` follows, if its blocks have just been copied
  };

  bool is_copied(Id id) const { return copies_.get(id).run == run_; }

  // Follows the exits of a block that has been copied only in part.
  void go_on_after(Id block) {
    const Id construct = shader_[block].owner();
    if (shader_.op(construct) == Op::Loop && land_at(block)) {
      reentered_ = construct;
      copy_from(construct);
      reentered_ = {};
    } else if (shader_.op(construct) == Op::Switch) {
      const std::span<const Id> cases = blocks_of(shader_[construct]);
      for (auto next = std::ranges::find(cases, block) + 1; next != cases.end() && land_at(*next); ++next)
        copy_from(after_params(shader_, *next));
    }
    if (land_at(construct)) copy_from(after_params(shader_, construct));
  }

  // Starts a run where the exits to a label arrive. False if there are none.
  bool land_at(Id label) {
    const std::vector<Id> exits = std::exchange(waiting_[label], {});
    if (exits.empty()) return false;
    ++run_;
    if (exits.front() == terminator_of(shader_, block_) && exits.size() == 1) {
      for (size_t index = 0; const Id param : params_of(shader_, label))
        copies_[param] = {edge_values(shader_[exits.front()])[index++], run_};
      shader_.remove(exits.front());
      return true;
    }
    const Id inner = std::exchange(block_, shader_.create(Op::Block));
    Builder builder(shader_, block_);
    const Id scope = builder.make_construct(Op::Scope, {}, {inner}, {static_cast<uint32_t>(ScopeKind::Plain)});
    for (const Id exit : exits) exit_label(shader_[exit]) = scope;
    for (const Id param : params_of(shader_, label)) copies_[param] = {builder.copy(param), run_};
    return true;
  }

  void copy_from(Id first) {
    for (pending_.assign(1, {first, block_, block_, block_}); !pending_.empty();) {
      at_ = take_last(pending_);
      is_open_[at_.block] = true;
      if (at_.after && !copies_.get(at_.after).is_reached) {
        Builder(shader_, at_.block).emit(Op::Unreachable);
      } else if (!copy_straight_code()) {
        continue;
      }
      is_open_[at_.block] = false;
    }
  }

  // Returns whether that completed the block.
  bool copy_straight_code() {
    for (Id id = at_.next;; id = shader_[id].next) {
      const Inst& inst = shader_[id];
      if (inst.has(Trait::Weak)) continue;
      if (inst.has(Trait::Construct)) {
        open_construct(id);
        return false;
      }
      const Id copy = copy_instruction(id);
      if (is_exit(inst.op)) connect_exit(copy);
      if (is_shader_call(inst.op)) end_with_call(copy, numbers_.get(id));
      if (is_shader_call(inst.op) || inst.has(Trait::Terminator)) return true;
    }
  }

  Builder builder_for(Id original, Id position) {
    Builder builder(shader_, position);
    builder.set_location(shader_[original].location());
    return builder;
  }

  SmallVector<Id> copied_operands(Id user) {
    SmallVector<Id> operands(shader_[user].operands());
    for (size_t index = 0; index < operands.size(); ++index) {
      Id& operand = operands[index];
      if (shader_.is_global(operand) || !shader_.type_of(operand)) continue;
      operand = is_copied(operand) ? copies_[operand].id : bring_back(operand, plan_.demands.of_operand(user, index));
    }
    return operands;
  }

  Id copy_instruction(Id id) {
    const SmallVector<Id> operands = copied_operands(id);
    const Id copy = builder_for(id, at_.block).copy(id);
    std::ranges::copy(operands, shader_[copy].operands().begin());
    return map(id, copy);
  }

  Id map(Id original, Id copy) { return (copies_[original] = {copy, run_}).id; }

  void open_construct(Id construct) {
    const Inst& inst = shader_[construct];
    SmallVector<Id> blocks;
    for (const Id block : blocks_of(inst)) {
      SmallVector<Id> values;
      if (construct == reentered_) {
        for (const Id param : params_of(shader_, block)) values.push_back(copies_[param].id);
      } else {
        values = copied_operands(block);
      }
      blocks.push_back(map(block, shader_.create(Op::Block, {}, values, shader_[block].literals())));
    }
    const Id head = inst.op == Op::If || inst.op == Op::Switch ? copied_operands(construct)[0] : Id{};
    const Id copy = builder_for(construct, at_.block).make_construct(inst.op, head, blocks, inst.literals());
    // The exits of a loop that is entered again join those of the iteration that was resumed.
    copies_[construct] = construct == reentered_ ? Copy{} : Copy{copy, run_};

    pending_.push_back({inst.next, at_.block, at_.reload_before, at_.reload_block, construct});
    for (size_t index = blocks.size(); index-- > 0;) {
      Cursor inner{shader_[blocks_of(inst)[index]].next, blocks[index], at_.reload_before, at_.reload_block};
      if (at_.reload_before == at_.block) {
        const bool stays_out = inst.op == Op::Loop && !holds_call_.get(construct);
        inner.reload_before = stays_out ? copy : inner.block;
        inner.reload_block = stays_out ? at_.block : inner.block;
      }
      pending_.push_back(inner);
    }
  }

  void connect_exit(Id exit) {
    Id& label = exit_label(shader_[exit]);
    if (!is_copied(label)) return waiting_[label].push_back(exit);
    copies_[label].is_reached = true;
    label = copies_[label].id;
  }

  void end_with_call(Id call, uint32_t number) {
    Builder builder(shader_, call);
    for (const FrameItem& item : split_.frames[number - 1].items) {
      if (item.words == 0 || !is_copied(item.value)) continue;
      const std::vector<Id> words = plan_.layout.to_words(builder, copies_[item.value].id, item.scalars);
      for (size_t index = 0; index < words.size(); ++index) {
        if (words[index]) builder.store(slot(builder, item.value, index), words[index]);
      }
    }
    builder.move_to(at_.block);
    builder.emit(Op::Return);
    split_.sites.push_back({call, number});
  }

  Id slot(Builder& builder, Id value, size_t word) {
    return plan_.frame_word(builder, uint_constant(shader_, plan_.spills.slots_of(value)[word]));
  }

  // For what was defined before the call. It recurses only as far as Spills allowed.
  Id bring_back(Id value, Scalars wanted) {
    if (shader_.is_global(value)) return value;
    if (shader_.op(value) == Op::Variable) return declare_again(value);
    const Id type = shader_.type_of(value);
    if (wanted == 0) return undef(shader_, type);
    const Reload& last = reloads_.get(value);
    if (last.run == run_ && is_open_.get(last.block) && (wanted & ~last.scalars) == 0) return last.id;
    Builder builder = builder_for(value, at_.reload_before);
    Id copy;
    if (plan_.spills.holds(value, wanted, piece_)) {
      std::vector<Id> words;
      for (const uint32_t scalar : plan_.layout.scalars_by_word(type))
        words.push_back(has_scalar(wanted, scalar) ? builder.load(slot(builder, value, words.size())) : Id{});
      copy = plan_.layout.from_words(builder, type, words);
      shader_[copy].flags |= shader_[value].flags & Flag::NonUniform;
    } else {
      SmallVector<Id> operands(shader_[value].operands());
      for (size_t index = 0; index < operands.size(); ++index)
        operands[index] = bring_back(operands[index], plan_.demands.of_operand(value, index, wanted));
      copy = builder.copy(value);
      std::ranges::copy(operands, shader_[copy].operands().begin());
    }
    return (reloads_[value] = {copy, wanted, at_.reload_block, run_}).id;
  }

  // Its contents did not have to outlive the call.
  Id declare_again(Id variable) {
    Declaration& known = declared_[variable];
    if (!known.id || known.piece != piece_) known = {Builder(shader_, declarations_).copy(variable), piece_};
    return known.id;
  }

  const SplitPlan& plan_;
  Shader& shader_;
  SplitFunction& split_;
  Id body_;
  SideTable<uint32_t> numbers_;  // of calls
  SideTable<bool> holds_call_;

  uint32_t piece_ = 0;
  Id block_;         // the outermost of the piece so far
  Id declarations_;  // holds variables until the piece's body is known
  SideTable<Declaration> declared_;
  SideTable<std::vector<Id>> waiting_;  // by label: the exits that leave the code copied so far

  uint32_t run_ = 0;
  Id reentered_;
  std::vector<Cursor> pending_;
  Cursor at_;
  SideTable<Copy> copies_;
  SideTable<Reload> reloads_;
  SideTable<bool> is_open_;
};

}  // namespace

void make_pieces(const SplitPlan& plan, SplitFunction& split) {
  Shader& shader = plan.shader;
  PieceMaker maker(plan, split);
  const Id start = maker.make(0);
  for (uint32_t number = 1; number <= split.frames.size(); ++number)
    split.pieces.push_back(add_function(shader, void_type(shader), {}, maker.make(number)));
  shader[split.pieces.front()].operand(1) = start;
  shader[start].set_owner(split.pieces.front());
}

}  // namespace sheen::rt
