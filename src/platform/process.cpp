#include "platform/process.h"

#include <unistd.h>

#include <csignal>

namespace sheen {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

void limit_time(unsigned seconds) {
  std::signal(SIGALRM, SIG_DFL);
  alarm(seconds);
}

}  // namespace sheen
