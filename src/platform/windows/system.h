// What the files of this folder share.
#pragma once

#include <windows.h>

#include <string>
#include <string_view>
#include <utility>

namespace sheen {

std::string to_utf8(std::wstring_view text);
std::wstring to_utf16(std::string_view text);
// With forward slashes, and without the prefix of a long path.
std::string plain_path(std::string_view path);
// A path as the system's functions take it, at any length and whatever the host program's code page and manifest.
std::wstring system_path(const std::string& path);

std::string describe_system_error(DWORD error);
[[noreturn]] void fail_to(std::string_view action, const std::string& path, DWORD error = GetLastError());

// Each thread shares it while it has a draft. Ctrl-C takes it whole.
inline SRWLOCK drafts_lock = SRWLOCK_INIT;

class OpenFile {
 public:
  // Others may still read, write, replace and delete the file.
  OpenFile(const std::string& path, DWORD access, DWORD creation = OPEN_EXISTING, DWORD flags = FILE_ATTRIBUTE_NORMAL);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (is_open()) CloseHandle(handle_);
  }

  bool is_open() const { return handle_ != INVALID_HANDLE_VALUE; }
  HANDLE get() const { return handle_; }
  DWORD error() const { return error_; }  // if it is not open
  // Some file systems report a full disk only here.
  bool close() { return CloseHandle(std::exchange(handle_, INVALID_HANDLE_VALUE)) != 0; }

 private:
  HANDLE handle_;
  DWORD error_;
};

// Fills a string through a function that returns its length, or the room that it needs if that is more.
template <class Fill>
std::wstring ask_for_text(Fill fill) {
  std::wstring text(MAX_PATH, L'\0');
  for (;;) {
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    const bool fits = length < text.size();
    text.resize(fits ? length : length + 1);
    if (fits) return text;
  }
}

}  // namespace sheen
