#include "platform/windows/system.h"

#include <array>

#include "platform/paths.h"
#include "support/located_error.h"

namespace sheen {

std::string to_utf8(std::wstring_view text) {
  std::string result(3 * text.size(), '\0');
  result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                    static_cast<int>(result.size()), nullptr, nullptr));
  return result;
}

std::wstring to_utf16(std::string_view text) {
  std::wstring result(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size));
  return result;
}

std::string plain_path(std::string_view path) {
  const std::string slashed = with_forward_slashes(path);
  if (slashed.starts_with("//?/UNC/")) return std::string("/").append(slashed, 7);
  return slashed.substr(slashed.starts_with("//?/") && !drive_of(path.substr(4)).empty() ? 4 : 0);
}

std::wstring system_path(const std::string& path) {
  if (path.empty()) return {};
  // Behind this prefix the system no longer reads forward slashes or dots, so they go first.
  const std::wstring unchanged = LR"(\\?\)";
  const std::wstring given = to_utf16(plain_path(path));
  const std::wstring whole =
      ask_for_text([&](wchar_t* room, DWORD most) { return GetFullPathNameW(given.c_str(), most, room, nullptr); });
  constexpr size_t longest_plain_folder = MAX_PATH - 13;
  if (whole.size() <= longest_plain_folder || whole.starts_with(unchanged) || whole.starts_with(LR"(\\.\)"))
    return whole;
  return unchanged + (whole.starts_with(LR"(\\)") ? L"UNC" + whole.substr(1) : whole);
}

std::string describe_system_error(DWORD error) {
  std::array<wchar_t, 512> text{};
  const DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0,
                                      text.data(), static_cast<DWORD>(text.size()), nullptr);
  const std::string message = to_utf8({text.data(), length});
  return length == 0 ? formatted("error {}", error) : message.substr(0, message.find_last_not_of(". \r\n") + 1);
}

void fail_to(std::string_view action, const std::string& path, DWORD error) {
  throw LocatedError({.file = path, .message = formatted("cannot {}: {}", action, describe_system_error(error))});
}

OpenFile::OpenFile(const std::string& path, DWORD access, DWORD creation, DWORD flags) {
  const std::wstring name = system_path(path);
  handle_ = CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, creation,
                        flags, nullptr);
  error_ = GetLastError();
}

}  // namespace sheen
