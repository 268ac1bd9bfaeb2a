// The front of the program, linked statically. Loading even the C library is a tenth of the commonest run, one SPIR-V
// file to another, which needs no plug-in. This does that run, and hands any other to the whole program.
#include <csignal>
#include <optional>

#include "programs/front/hand_over.h"
#include "programs/sheen/heap.h"
#include "programs/sheen/messages.h"
#include "sheen/batch.h"

namespace {

struct Run {
  sheen::Job job;
  sheen::Options options;
};

std::optional<sheen::Level> level_of(std::string_view word) {
  if (word == "-O") return sheen::Level::Speed;
  if (word == "-Os") return sheen::Level::Size;
  if (word == "-O0") return sheen::Level::Off;
  return {};
}

// `opt [LEVEL] IN.spv -o OUT.spv`, in any order.
std::optional<Run> recognise(std::span<char*> words) {
  if (words.size() < 2 || std::string_view(words[1]) != "opt") return {};
  sheen::Job job;
  std::optional<sheen::Level> level;
  for (size_t index = 2; index < words.size(); ++index) {
    if (!level && (level = level_of(words[index]))) continue;
    const bool is_output = std::string_view(words[index]) == "-o";
    if (is_output) ++index;
    std::string& path = is_output ? job.output : job.input;
    if (index == words.size() || !path.empty()) return {};
    path = words[index];
    if (path.starts_with('-') || !path.ends_with(".spv")) return {};
  }
  if (job.input.empty() || job.output.empty()) return {};
  return Run{job, {.level = level.value_or(sheen::Level::Speed)}};
}

}  // namespace

int main(int count, char** words) {
  const std::optional<Run> run = recognise({words, static_cast<size_t>(count)});
  if (!run) return sheen::front::hand_over("sheen", words);
  sheen::cli::prepare_heap();
  std::signal(SIGXFSZ, SIG_IGN);
  return sheen::cli::print_messages(sheen::compile_file(run->job, run->options)) ? 0 : 1;
}
