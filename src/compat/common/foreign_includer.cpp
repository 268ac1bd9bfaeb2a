#include "compat/common/foreign_includer.h"

#include <deque>
#include <exception>
#include <utility>

#include "glsl/include_log.h"
#include "platform/calling_thread.h"

namespace sheen {
namespace {

// Some includers keep a stack of folders, which a release pops.
class OpenIncludes {
 public:
  explicit OpenIncludes(const ForeignIncluder& includer) : includer_(includer) {}

  IncludeAnswer open(IncludeRequest request) {
    IncludeAnswer answer = open_as_asked(request);
    if (!answer.path.empty() || !std::exchange(request.quoted, false)) return answer;
    IncludeAnswer second = open_as_asked(request);
    return second.path.empty() && second.error.empty() ? answer : second;
  }

  void release_from(size_t depth) {
    while (!files_.empty() && files_.back().depth >= depth) {
      if (void* const handle = std::exchange(files_.back().handle, nullptr)) includer_.release(handle);
      files_.pop_back();
    }
  }

 private:
  struct File {
    size_t depth;
    std::string name;
    std::string includer;
    void* handle = nullptr;
  };

  IncludeAnswer open_as_asked(const IncludeRequest& request) {
    release_from(request.depth);
    files_.push_back({request.depth, std::string(request.name), std::string(request.includer)});
    File& kept = files_.back();
    ForeignIncluder::File file = includer_.open({kept.name, kept.includer, request.quoted, request.depth});
    kept.handle = file.handle;
    return std::move(file.answer);
  }

  const ForeignIncluder& includer_;
  std::deque<File> files_;
};

}  // namespace

void run_with_includer(const ForeignIncluder& includer, const std::function<void(const IncludeCallback&)>& work) {
  OpenIncludes files(includer);
  CallingThread caller;
  const IncludeCallback open = std::bind_front(&OpenIncludes::open, &files);
  const IncludeCallback open_on_caller = [&](const IncludeRequest& request) {
    IncludeAnswer answer;
    caller.call([&] { answer = glsl::answer_of(open, request); });
    return answer;
  };
  std::exception_ptr failure;
  caller.wait_for([&] {
    try {
      work(open_on_caller);
    } catch (...) {
      failure = std::current_exception();
    }
  });
  files.release_from(0);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sheen
