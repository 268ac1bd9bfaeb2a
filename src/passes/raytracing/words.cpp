#include "passes/raytracing/words.h"

#include "ir/constants.h"
#include "ir/preamble.h"
#include "ir/types.h"

namespace sheen::rt {
namespace {

bool is_leaf(const Shader& shader, Id type) { return is_scalar(shader, type) || is_pointer(shader, type); }
uint32_t width_of(const Shader& shader, Id leaf) { return is_pointer(shader, leaf) ? 64 : bit_width(shader, leaf); }

// Cooperative vectors have components too, and cooperative matrices have none that belong to one invocation.
uint32_t part_count(const Shader& shader, Id type) {
  if (shader.op(type) != Op::TypeVectorIdEXT) return element_count(shader, type);
  return constant_index(shader, shader[type].operand(1)).value_or(0);
}

// A type that the shader could only load and store is about to be computed with.
void allow_arithmetic(Shader& shader, Id narrow) {
  if (shader.contents(narrow).any(Content::Exotic)) return;  // its own capability allows all that is done here
  const auto integers = bit_width(shader, narrow) == 8 ? spv::Capability::Int8 : spv::Capability::Int16;
  add_capability(shader, is_float(shader, narrow) ? spv::Capability::Float16 : integers);
}

void append_words(Builder& builder, Id scalar, std::vector<Id>& words) {
  Shader& shader = builder.shader();
  const Id type = shader.type_of(scalar);
  const Id word = word_type(shader);
  const uint32_t width = width_of(shader, type);
  if (width == 1) {
    words.push_back(builder.emit(Op::Select, word, {scalar, uint_constant(shader, 1), uint_constant(shader, 0)}));
  } else if (width == 64) {
    const Id pair = builder.emit(Op::Bitcast, vector_type(shader, word, 2), {scalar});
    words.insert(words.end(), {builder.extract(pair, {0}), builder.extract(pair, {1})});
  } else if (width == 32) {
    words.push_back(type == word ? scalar : builder.emit(Op::Bitcast, word, {scalar}));
  } else {
    allow_arithmetic(shader, type);
    const std::vector<Id> lanes(32 / width, scalar);
    const Id vector = builder.emit(Op::CompositeConstruct, vector_type(shader, type, 32 / width), lanes);
    words.push_back(builder.emit(Op::Bitcast, word, {vector}));
  }
}

Id make_scalar(Builder& builder, Id type, std::span<const Id> words) {
  Shader& shader = builder.shader();
  const Id word = word_type(shader);
  const uint32_t width = width_of(shader, type);
  if (!words[0]) return undef(shader, type);
  if (type == word) return words[0];
  if (width == 1) return builder.emit(Op::INotEqual, type, {words[0], uint_constant(shader, 0)});
  if (width == 32) return builder.emit(Op::Bitcast, type, words);
  if (width == 64)
    return builder.emit(Op::Bitcast, type, {builder.emit(Op::CompositeConstruct, vector_type(shader, word, 2), words)});
  allow_arithmetic(shader, type);
  return builder.extract(builder.emit(Op::Bitcast, vector_type(shader, type, 32 / width), words), {0});
}

}  // namespace

// A type comes after its parts, so nothing has to recurse.
const WordLayout::Size& WordLayout::size(Id type) {
  for (; measured_ < shader_.globals.size(); ++measured_) {
    const Id global = shader_.globals[measured_];
    if (shader_[global].has(Trait::Type)) sizes_[global] = measure(global);
  }
  return sizes_.get(type);
}

WordLayout::Size WordLayout::measure(Id type) const {
  if (shader_.contents(type).any(Content::Handle | Content::LogicalPointer | Content::Unsized)) return {};
  if (is_leaf(shader_, type)) {
    const uint32_t width = width_of(shader_, type);
    return width == 1 || width % 8 == 0 ? Size{true, 1, width == 64 ? 2U : 1U} : Size{};
  }
  const bool is_struct = shader_.op(type) == Op::TypeStruct;
  const uint64_t repeats = is_struct ? 1 : part_count(shader_, type);
  if (repeats == 0) return {};
  uint64_t scalars = 0;
  uint64_t words = 0;
  for (const Id member : is_struct ? shader_[type].operands() : shader_[type].operands().first(1)) {
    const Size& part = sizes_.get(member);
    if (!part.is_storable || part.words == 0) return {};
    scalars += repeats * part.scalars;
    words += repeats * part.words;
  }
  if (words > most_words) return {};
  return {true, static_cast<uint32_t>(scalars), static_cast<uint32_t>(words)};
}

uint32_t WordLayout::first_scalar(Id type, Words path) {
  uint32_t first = 0;
  for (const uint32_t index : path) {
    if (shader_.op(type) == Op::TypeStruct) {
      for (const Id member : shader_[type].operands().first(index)) first += scalar_count(member);
    } else {
      first += index * scalar_count(shader_[type].operand(0));
    }
    type = element_type(shader_, type, index);
  }
  return first;
}

const std::vector<WordLayout::Part>& WordLayout::parts(Id type) {
  std::vector<Part>& found = parts_[type];
  if (!found.empty()) return found;
  uint32_t scalars = 0;
  std::vector<Id> open{type};
  std::vector<uint32_t> path;
  for (uint32_t next = 0;;) {
    const Id current = open.back();
    if (next < part_count(shader_, current)) {
      open.push_back(element_type(shader_, current, next));
      path.push_back(std::exchange(next, 0));
      continue;
    }
    found.push_back({current, path, is_leaf(shader_, current), scalars});
    if (found.back().is_scalar) ++scalars;
    if (path.empty()) return found;
    next = path.back() + 1;
    path.pop_back();
    open.pop_back();
  }
}

std::vector<uint32_t> WordLayout::scalars_by_word(Id type) {
  std::vector<uint32_t> owners;
  for (const Part& part : parts(type)) {
    if (part.is_scalar) owners.resize(owners.size() + word_count(part.type), part.scalar);
  }
  return owners;
}

std::vector<Id> WordLayout::to_words(Builder& builder, Id value, Scalars wanted) {
  std::vector<Id> words;
  for (const Part& part : parts(shader_.type_of(value))) {
    if (!part.is_scalar) continue;
    if (has_scalar(wanted, part.scalar)) {
      append_words(builder, part.path.empty() ? value : builder.extract(value, part.path), words);
    } else {
      words.resize(words.size() + word_count(part.type));
    }
  }
  return words;
}

Id WordLayout::from_words(Builder& builder, Id type, Ids words) {
  std::vector<Id> values;
  size_t taken = 0;
  for (const Part& part : parts(type)) {
    if (part.is_scalar) {
      values.push_back(make_scalar(builder, part.type, words.subspan(taken, word_count(part.type))));
      taken += word_count(part.type);
      continue;
    }
    const size_t first = values.size() - part_count(shader_, part.type);
    const Id whole = builder.emit(Op::CompositeConstruct, part.type, Ids(std::span(values).subspan(first)));
    values.resize(first);
    values.push_back(whole);
  }
  return values.front();
}

}  // namespace sheen::rt
