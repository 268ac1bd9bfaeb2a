// Moves typed variables into an array of words.
#pragma once

#include <functional>

#include "passes/raytracing/words.h"

namespace sheen::rt {

// Makes the deref of a word of the array, from its index.
using WordAt = std::function<Id(Builder&, Id index)>;

enum class Packing : uint8_t {
  Words,     // as WordLayout has it
  Declared,  // by the type's offsets and strides; such a variable can only be read
};

struct WordHome {
  Id variable;
  Id first_word;
};

// Rewrites every access that the function makes to these variables. Local ones are removed.
void move_to_words(Shader& shader, Id function, std::span<const WordHome> homes, Packing packing,
                   const WordAt& word_at);

// The end, in bytes, of the last member of a type with offsets and strides. A run-time array counts as empty.
uint32_t declared_size(const Shader& shader, Id type);

}  // namespace sheen::rt
