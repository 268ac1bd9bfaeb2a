#include "glsl/include_log.h"

#include <exception>

namespace sheen::glsl {

IncludeAnswer answer_of(const IncludeCallback& callback, const IncludeRequest& request) try {
  return callback(request);
} catch (const std::exception& error) {
  return {.error = error.what()};
} catch (...) {
  return {.error = "the callback threw an exception"};
}

const IncludeAnswer& IncludeLog::ask(const IncludeCallback& callback, const IncludeRequest& request) {
  const auto repeats = [&](const Entry& entry) {
    return entry.name == request.name && entry.quoted == request.quoted && entry.depth == request.depth;
  };
  if (next_ == entries_.size() || !repeats(entries_[next_])) {
    entries_.resize(next_);
    entries_.push_back({std::string(request.name), request.quoted, request.depth, answer_of(callback, request)});
  }
  return entries_[next_++].answer;
}

}  // namespace sheen::glsl
