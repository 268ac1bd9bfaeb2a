#pragma once

#include "parser.h"

namespace sheen::rules {

// A tree and everything below it, in preorder.
std::vector<const Tree*> flatten(const Tree& tree);

// How many instructions the left side has, and how many the right side needs once its constants are folded.
int pattern_size(const SourceRule& rule);
int replacement_size(const SourceRule& rule);

// Throws std::runtime_error if the rule is malformed or would grow the code.
void check_rule(const SourceRule& rule);

}  // namespace sheen::rules
