// Cuts a function at its shader calls (docs/guide/ray-tracing.md). The first piece starts where the function did, and
// each other goes on after one call. Every piece ends at the first call that it reaches, having put in the frame
// whatever is still needed.
#pragma once

#include "passes/raytracing/word_access.h"

namespace sheen::rt {

// A value or a local variable that is live across a call.
struct FrameItem {
  Id value;
  Scalars scalars = all_scalars;  // the live ones
  uint32_t words = 0;             // 0 if it is computed again
};

struct Frame {
  Id call;  // in the function as it was
  std::vector<FrameItem> items;
  uint32_t words = 0;        // from the start of the frame, all that the call must leave alone
  uint32_t plain_words = 0;  // the same if every item were kept, and whole
};

struct SplitFunction {
  struct Site {
    Id call;          // the last instruction of its block but for a Return
    uint32_t number;  // of the piece that goes on after it
  };

  std::vector<Id> pieces;     // functions; the first is the one that was split
  std::vector<Frame> frames;  // one for each piece after the first
  std::vector<Site> sites;
  uint32_t words = 0;  // the most that any piece touches
};

// The function must call no other. It leaves the frame's first `reserved` words to the caller. Throws a CompileError if
// something that cannot be stored is live across a call.
SplitFunction split_function(Shader& shader, Id function, uint32_t reserved, const WordAt& frame_word);

// Gives each use of a deref or a handle a copy of its own if control flow or a call lies between the two. So only
// indices and addresses are ever live across a call, and every access can still be traced to its variable.
void rematerialize_derefs(Shader& shader, Id function);

}  // namespace sheen::rt
