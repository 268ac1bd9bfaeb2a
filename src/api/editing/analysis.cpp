#include "analysis/divergence.h"
#include "analysis/liveness.h"
#include "api/editing/view.h"

namespace sheen::ir {

struct Analysis::Results {
  Results(State& of, Id function)
      : state(of),
        divergent(find_divergent(of.shader, function)),
        live(of.shader, function, LiveRanges::Of::AllValues) {}

  bool knows(const View& view) const {
    return view && view.state == &state && (state.shader.is_global(view.id) || live.position(view.id) != 0);
  }

  const State& state;
  SideTable<bool> divergent;
  LiveRanges live;
};

Analysis::Analysis(Node function) {
  const View view(function);
  if (view.state == nullptr) return;
  view.state->attempt([&] {
    if (!view.is(Op::Function)) view.state->fail_at(view.id, "an Analysis is made of a function");
    view.state->check_edits();
    results_ = std::make_shared<Results>(*view.state, view.id);
  });
}

bool Analysis::is_divergent(Node value) const {
  const View view(value);
  return !results_ || !results_->knows(view) || results_->divergent.get(view.id);
}

bool Analysis::is_live_after(Node value, Node instruction) const {
  const View view(value);
  const View place(instruction);
  return !results_ || !results_->knows(view) || !results_->knows(place) ||
         results_->live.is_live(view.id, results_->live.position(place.id));
}

}  // namespace sheen::ir
