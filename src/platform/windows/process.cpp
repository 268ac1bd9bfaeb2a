#include "platform/process.h"

#include <fcntl.h>
#include <io.h>

#include <cstdlib>
#include <optional>

#include "platform/command_words.h"
#include "platform/files.h"
#include "platform/windows/system.h"

namespace sheen {
namespace {

HANDLE handle_of(std::FILE* stream) { return GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE); }

std::optional<DWORD> console_mode(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) ? std::optional(mode) : std::nullopt;
}

// The console outlives the program, and so would these settings.
UINT code_page_before = 0;
std::optional<DWORD> mode_before;

void restore_console() {
  std::fflush(stdout);
  if (code_page_before != 0) SetConsoleOutputCP(code_page_before);
  if (mode_before) SetConsoleMode(handle_of(stderr), *mode_before);
}

BOOL WINAPI on_interrupt(DWORD /*event*/) {
  AcquireSRWLockExclusive(&drafts_lock);
  restore_console();
  return FALSE;  // so the system ends the process
}

void prepare_console() {
  mode_before = console_mode(stderr);
  if (mode_before) SetConsoleMode(handle_of(stderr), *mode_before | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  if ((mode_before || is_terminal(stdout)) && GetConsoleOutputCP() != CP_UTF8) {
    code_page_before = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
  }
  // Otherwise some C libraries pass text on byte by byte, and the console cannot read half a letter.
  for (std::FILE* stream : {stdout, stderr}) {
    if (is_terminal(stream)) std::setvbuf(stream, nullptr, _IONBF, 0);
  }
  std::atexit(restore_console);
  SetConsoleCtrlHandler(on_interrupt, TRUE);
}

}  // namespace

// The words of main() are in a code page that may lack their letters.
std::vector<std::string> prepare_process(int /*count*/, char** /*words*/) {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  prepare_console();
  std::vector<std::string> words;
  for (std::string& word : command_words(to_utf8(GetCommandLineW()), Quoting::Windows)) {
    const bool is_pattern = !word.starts_with('-') && file_name_of(word).find_first_of("*?") != std::string_view::npos;
    const std::vector<std::string> matches = is_pattern ? expand_pattern(word) : std::vector<std::string>();
    words.insert(words.end(), matches.begin(), matches.end());
    if (matches.empty()) words.push_back(std::move(word));
  }
  return words;
}

bool is_terminal(std::FILE* stream) { return console_mode(stream).has_value(); }

bool takes_escape_codes(std::FILE* stream) {
  return (console_mode(stream).value_or(0) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace sheen
