// Splits every shader at its calls, and runs the pieces from a loop over a switch. A call puts the state to return to
// after the caller's frame, and the callee's frame begins after that:
//
//   done | frame of the ray generation shader | its resume state | frame of a closest-hit shader | ...
#include <algorithm>

#include "passes/raytracing/fuse/schedule.h"
#include "passes/raytracing/fuse/traversal.h"
#include "passes/raytracing/split/split_function.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

constexpr uint32_t done = 0;
constexpr uint32_t default_callable_depth = 8;

class StackScheduler {
 public:
  StackScheduler(Machine& machine, Code& code, std::span<const LinkedShader> shaders)
      : machine_(machine),
        shader_(machine.shader),
        code_(code),
        shaders_(shaders),
        word_pointer_(pointer_type(shader_, Mode::Private, machine.word)),
        stack_(shader_.create(Op::Variable, word_pointer_, {}, {static_cast<uint32_t>(Mode::Private)})) {}

  uint32_t run(const FuseSettings& settings) {
    std::vector<SplitFunction> splits(shaders_.size());
    for (size_t index = 0; index < shaders_.size(); ++index) {
      if (shaders_[index].function) blame(shaders_[index].name, [&] { splits[index] = split(shaders_[index]); });
    }
    const uint32_t words = settings.stack_bytes ? *settings.stack_bytes / 4 : default_words(settings.recursion_depth);
    const uint32_t least_words = 1 + largest_[RayGeneration];
    if (words < least_words || words > most_words)
      fail("this pipeline's stack must have {} to {} bytes, not {}", 4 * least_words, 4 * most_words, 4ULL * words);
    const Id array = shader_.intern(Op::TypeArray, {}, {machine_.word, code_.word(words)});
    shader_[stack_].type = pointer_type(shader_, Mode::Private, array);
    shader_.globals.push_back(stack_);
    for (const SplitFunction& one : splits) {
      if (!one.frames.empty()) guard(one, words);
    }

    code_.store(base_, code_.word(1));
    code_.store_word(slot(code_, code_.word(~0U)), done);
    code_.store(state_, code_.word(done));
    machine_.run_stage(code_, RayGeneration, start_of_);
    code_.repeat([&](Id loop) {
      const Id state = code_.load(state_);
      code_.exit_when(code_.test(Op::IEqual, state, code_.word(done)), true, loop);
      code_.choose(state, states_);
    });
    return 4 * words;
  }

 private:
  // The state that runs every call of one kind.
  struct Callee {
    uint32_t state = 0;
    PassedScene scene;
    Id first_call;
  };

  // Counted from the start of the current frame.
  Id slot(Builder& builder, Id index) const {
    const Id place = builder.emit(Op::IAdd, machine_.word, {builder.load(base_), index});
    return builder.emit(Op::AccessChain, word_pointer_, {stack_, place});
  }

  // Whatever runs in a state returns to its caller unless it makes a call.
  uint32_t add_state(uint32_t popped_words, const Code::Body& body) {
    const auto number = static_cast<uint32_t>(states_.size() + 1);
    states_.push_back({{number}, [this, popped_words, body] {
                         code_.store(base_, code_.compute(Op::ISub, code_.load(base_), popped_words));
                         code_.store(state_, code_.load(slot(code_, code_.word(~0U))));
                         body();
                       }});
    return number;
  }

  uint32_t callee_state(Op op, const PassedScene& scene, Id original_call) {
    Callee& callee = callees_[{op, scene.scene}];
    if (callee.state != 0) {
      // Invocations meet here from both calls.
      const bool may_differ = original_call != callee.first_call && scene.indices != callee.scene.indices;
      callee.scene.is_non_uniform |= scene.is_non_uniform || may_differ;
      return callee.state;
    }
    const auto body = [this, op, &callee] {
      op == Op::TraceRayKHR ? emit_trace(machine_, code_, callee.scene, true, start_of_)
                            : emit_callable(machine_, code_, start_of_);
    };
    callee = {add_state(0, body), scene, original_call};
    return callee.state;
  }

  SplitFunction split(const LinkedShader& linked) {
    if (calls_in(shader_, linked.function).empty()) return {};
    SplitFunction result = split_function(shader_, linked.function, 0, std::bind_front(&StackScheduler::slot, this));
    largest_[linked.stage] = std::max(largest_[linked.stage], result.words + 1);
    std::vector<uint32_t> resume_states;
    for (size_t index = 0; index < result.frames.size(); ++index) {
      resume_states.push_back(
          add_state(result.frames[index].words + 1, [this, piece = result.pieces[index + 1]] { code_.call(piece); }));
    }
    for (const auto [call, number] : result.sites) {
      Code code(shader_, call);
      const uint32_t words = result.frames[number - 1].words;
      code.store_word(slot(code, code.word(words)), resume_states[number - 1]);
      code.store(base_, code.compute(Op::IAdd, code.load(base_), words + 1));
      const PassedScene scene = pass_arguments(machine_, code, shader_[call]);
      code.store(state_, code.word(callee_state(shader_.op(call), scene, result.frames[number - 1].call)));
      shader_.remove(call);
    }
    return result;
  }

  uint32_t default_words(uint32_t recursion_depth) const {
    return 1 + largest_[RayGeneration] + recursion_depth * std::max(largest_[ClosestHit], largest_[Miss]) +
           default_callable_depth * largest_[Callable];
  }

  // A shader whose frame does not fit ends the invocation before it has done anything.
  void guard(const SplitFunction& one, uint32_t stack_words) {
    Code code(shader_, start_of(shader_, one.pieces.front()));
    const Id end = code.compute(Op::IAdd, code.load(base_), one.words + 1);
    code.when(code.test(Op::UGreaterThan, end, code.word(stack_words)), [&] {
      machine_.raise(code, status::stack_overflow);
      code.store(state_, code.word(done));
      code.emit(Op::Return);
    });
  }

  Machine& machine_;
  Shader& shader_;
  Code& code_;
  std::span<const LinkedShader> shaders_;
  FunctionOf start_of_ = [this](uint32_t index) { return shaders_[index].function; };
  Id word_pointer_;
  Id stack_;  // it gets its type when the frames are known
  Id base_ = machine_.add_register(machine_.word);
  Id state_ = machine_.add_register(machine_.word);
  std::vector<Code::Case> states_;
  std::map<std::pair<Op, Scene>, Callee> callees_;
  std::array<uint32_t, RayStageCount> largest_{};  // frame, in words and with the state to return to
};

}  // namespace

uint32_t schedule_on_stack(Machine& machine, Code& code, std::span<const LinkedShader> shaders,
                           const FuseSettings& settings) {
  return StackScheduler(machine, code, shaders).run(settings);
}

}  // namespace sheen::rt
