#include "platform/process.h"

#include <locale.h>
#include <unistd.h>

#include <csignal>

namespace sheen {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

void in_c_locale(const std::function<void()>& work) {
  static auto* const plain = newlocale(LC_ALL_MASK, "C", nullptr);
  auto* const hosts = uselocale(plain);
  work();
  uselocale(hosts);
}

}  // namespace sheen
