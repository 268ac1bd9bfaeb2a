// What the functions of sheen/sheen.h share: checking arguments, and making results.
#pragma once

#include <span>

#include "sheen/sheen.h"
#include "support/failure.h"

struct SheenResult {
  explicit SheenResult(sheen::Result outcome) : result(std::move(outcome)) {
    texts.reserve(result.diagnostics.size());  // so that none moves
    for (const sheen::Diagnostic& diagnostic : result.diagnostics) {
      texts.push_back(to_string(diagnostic));
      messages.push_back({texts.back().c_str(), diagnostic.file.c_str(), diagnostic.message.c_str(), diagnostic.line,
                          diagnostic.column, diagnostic.severity == sheen::Severity::Error});
    }
  }

  sheen::Result result;
  std::vector<std::string> texts;
  std::vector<SheenMessage> messages;
};

namespace sheen::c_api {

template <class Work>
SheenResult* answer(Work work) noexcept try {
  try {
    return new SheenResult(work());
  } catch (...) {
    return new SheenResult({.diagnostics = {describe_current_exception("")}});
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

}  // namespace sheen::c_api
