// Values as runs of 32-bit words: the one layout of frames, payloads and hit attributes. Each scalar takes a word, or
// two if it has 64 bits, in the order of the type's members and without padding.
#pragma once

#include <vector>

#include "ir/builder.h"

namespace sheen::rt {

// A bit for each scalar of a value. A value with more than 64 has all bits or none.
using Scalars = uint64_t;
inline constexpr Scalars all_scalars = ~Scalars{0};
constexpr bool has_scalar(Scalars set, uint32_t index) { return (set >> index % 64 & 1) != 0; }

inline constexpr uint32_t most_words = 1 << 16;  // in a value

class WordLayout {
 public:
  explicit WordLayout(Shader& shader) : shader_(shader) {}

  struct Part {
    Id type;
    std::vector<uint32_t> path;
    bool is_scalar = false;  // a physical pointer counts as one
    uint32_t scalar = 0;     // which it is
  };

  // False for handles, logical pointers, cooperative matrices, and types whose size is not known or above most_words.
  bool is_storable(Id type) { return size(type).is_storable; }
  uint32_t scalar_count(Id type) { return size(type).scalars; }
  uint32_t word_count(Id type) { return size(type).words; }
  // How many scalars come before the part at `path`.
  uint32_t first_scalar(Id type, Words path);

  // The rest needs a storable type. Each composite follows its parts.
  const std::vector<Part>& parts(Id type);
  // For each word, the scalar that it belongs to.
  std::vector<uint32_t> scalars_by_word(Id type);
  // The words of scalars that are not wanted are none.
  std::vector<Id> to_words(Builder& builder, Id value, Scalars wanted = all_scalars);
  // A scalar whose word is none is undefined. A narrow one takes the low bits.
  Id from_words(Builder& builder, Id type, Ids words);

 private:
  struct Size {
    bool is_storable = false;
    uint32_t scalars = 0;
    uint32_t words = 0;
  };

  const Size& size(Id type);
  Size measure(Id type) const;

  Shader& shader_;
  SideTable<Size> sizes_;
  size_t measured_ = 0;  // of the shader's globals
  SideTable<std::vector<Part>> parts_;
};

}  // namespace sheen::rt
