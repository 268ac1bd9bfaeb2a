// What the functions of sheen/sheen.h share: checking arguments, and making results.
#pragma once

#include <deque>
#include <span>

#include "sheen/lint.h"
#include "sheen/sheen.h"
#include "support/failure.h"

// What the C structs point to lives here, so it never moves.
struct SheenResult {
  explicit SheenResult(sheen::Result outcome, std::vector<std::string> further = {},
                       std::vector<sheen::Finding> found = {});
  SheenResult(const SheenResult&) = delete;
  SheenResult& operator=(const SheenResult&) = delete;
  ~SheenResult() = default;

  sheen::Result result;
  std::vector<std::string> further_outputs;
  std::vector<sheen::Finding> findings;
  std::deque<std::string> texts;
  std::deque<SheenMessage> notes;
  std::vector<SheenMessage> messages;
};

namespace sheen::c_api {

// `work` gives a Result or a SheenResult.
template <class Work>
SheenResult* answer(Work work) noexcept try {
  try {
    return new SheenResult(work());
  } catch (...) {
    return new SheenResult(Result{.diagnostics = {describe_current_exception("")}});
  }
} catch (...) {
  return nullptr;
}

template <class Item>
std::span<const Item> items(const Item* first, size_t count, const char* name) {
  if (!first && count != 0) fail("`{}` is NULL", name);
  return {first, count};
}

inline std::string text(const char* characters, const char* name) {
  if (!characters) fail("{} is NULL", name);
  return characters;
}

inline std::vector<std::string> words_of(const char* const* flags, size_t count) {
  std::vector<std::string> words;
  for (const char* flag : items(flags, count, "flags")) words.push_back(text(flag, "a flag"));
  return words;
}

inline std::string_view bytes_of(const void* input, size_t size) {
  return {items(static_cast<const char*>(input), size, "input").data(), size};
}

inline constexpr const char* unnamed = "<input>";

// As `compile` takes it.
struct Input {
  std::string_view path;
  std::string_view bytes;
};
Input input_of(const SheenInput* input);

std::vector<std::string> flags_of(const SheenOptions* given);
// With `flags` in place of its own.
Options options_of(const SheenOptions* given, std::span<const std::string> flags);
inline Options options_of(const SheenOptions* given) { return options_of(given, flags_of(given)); }

}  // namespace sheen::c_api
