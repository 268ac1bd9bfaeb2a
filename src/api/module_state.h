// What lies behind the handles of sheen/module.h and sheen/ir.h.
#pragma once

#include <map>
#include <utility>

#include "api/editing/cross_references.h"
#include "api/session/session.h"
#include "ir/grammar.h"
#include "sheen/module.h"
#include "support/failure.h"

namespace sheen::ir {

std::optional<uint32_t> enumerant_named(OperandKind kind, std::string_view name);

// Where ir::Code builds.
struct Cursor {
  Node position;
  Location location = Location::None;
  Node loop;       // the innermost
  Node iteration;  // the scope around that loop's body
  bool is_reachable = true;
};

struct State {
  Types types() { return Types(this); }
  Node node(Id id) { return id ? Node(this, id.index) : Node(); }
  template <class Range>
  std::vector<Node> nodes(const Range& ids) {
    std::vector<Node> found;
    for (const Id id : ids) found.push_back(node(id));
    return found;
  }
  static State* of(Node node) { return node.state_; }
  // None for a Node of another Module.
  Id id(Node node) const { return node.state_ == this ? shader.resolve(Id{node.index_}) : Id{}; }

  // Runs `action` unless there is an error, and keeps what it throws as the error.
  template <class Action>
  void attempt(Action action) {
    if (failed) return;
    try {
      action();
    } catch (...) {
      if (!std::exchange(failed, true)) result.diagnostics.push_back(describe_current_exception(path));
    }
  }
  // False if the options have an error.
  bool open(Options options);
  void read(std::string_view bytes, Options options);
  void create(Options options);
  bool optimise(Level level);
  // Throws an error at the source location of `place`.
  [[noreturn]] void fail_at(Id place, std::string message) const;
  // Verifies what a caller has edited. `culprit` starts the message.
  void check_edits(std::string_view culprit = "the edits left the IR invalid");
  // Throws if Khronos' validator rejects the output for something that the input did not have.
  void validate_edits(std::string_view output);

  std::string path;
  Result result;
  std::optional<Session> session;
  std::optional<Session> input;  // its original stays the module as it was read
  Shader shader;
  CrossReferences references;
  Cursor cursor;
  PipelineOptions pipeline;
  std::vector<PassMoves> moves;
  std::map<std::string, Module::Pass, std::less<>> passes;
  bool is_as_read = true;
  bool failed = false;
  bool edited = false;
  bool needs_validator = false;   // there are edits whose rules the verifier does not all know
  bool may_have_orphans = false;  // a global was removed
  bool trusts_edits = false;
  bool has_scalar_layout = false;  // the caller has asked for it
  uint32_t first_new_id = 0;
};

}  // namespace sheen::ir
