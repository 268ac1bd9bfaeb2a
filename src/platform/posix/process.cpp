#include "platform/process.h"

#include <unistd.h>

#include <csignal>

namespace sheen {

std::vector<std::string> prepare_process(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);
  return {words, words + count};
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool takes_escape_codes(std::FILE* stream) { return is_terminal(stream); }

}  // namespace sheen
