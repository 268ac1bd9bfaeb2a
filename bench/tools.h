// The two optimisers, as libraries and as programs.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "sheen/passes.h"

namespace sheen::bench {

enum class Tool : uint8_t { Sheen, Peer };

template <class T>
struct PerTool {
  T sheen{};
  T peer{};

  T& operator[](Tool tool) { return tool == Tool::Sheen ? sheen : peer; }
  const T& operator[](Tool tool) const { return tool == Tool::Sheen ? sheen : peer; }
};

inline constexpr std::array tools{Tool::Sheen, Tool::Peer};

inline const char* name_of(Tool tool) { return tool == Tool::Sheen ? "Sheen" : "spirv-opt"; }
inline const char* flag_of(Level level) { return level == Level::Size ? "-Os" : "-O"; }

struct Cost {
  double seconds = 0;  // of CPU, the best of the runs
  double peak_bytes = 0;
};

// It goes with all that it holds.
struct ScratchFolder {
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path;
};

// With the time of its children. Throws if it fails.
Cost run_program(std::vector<std::string> words);

// All of these throw if the tool fails. Neither tool runs the validator. Repeats stop once they have taken a second.
std::string optimise(Tool tool, Level level, const std::string& module);
std::string optimise_with_peer(const std::vector<std::string>& flags, const std::string& module);
// Of this thread.
double best_seconds(int repeat, const std::function<void()>& action);
// From bytes to bytes. The peak is that of the heap.
Cost cost_in_process(Tool tool, Level level, const std::string& module, int repeat, std::string& output);
// From bytes to lowered IR, which is then freed.
double seconds_of_backend(const std::string& module, int repeat);
// From file to file. The peak is the resident size.
Cost cost_of_process(Tool tool, Level level, const std::string& path, int repeat);

}  // namespace sheen::bench
