#include "platform/files.h"

#include <algorithm>

#include "platform/system_files.h"
#include "platform/windows/system.h"
#include "support/located_error.h"

namespace sheen {
namespace {

std::string read_all(HANDLE file, const std::string& name) {
  LARGE_INTEGER size{};
  const bool is_regular = GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size);
  return read_whole(name, is_regular ? std::optional<uint64_t>(size.QuadPart) : std::nullopt,
                    [&](char* room, size_t most) {
                      DWORD count = 0;
                      const bool ok = ReadFile(file, room, static_cast<DWORD>(most), &count, nullptr);
                      if (!ok && GetLastError() != ERROR_BROKEN_PIPE)
                        fail_to("read", name);  // which is how a pipe ends
                      return size_t{count};
                    });
}

// Only to ask about it. It may be a folder.
OpenFile look_at(const std::string& path) { return {path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS}; }

std::vector<FolderEntry> entries_like(const std::string& pattern, DWORD& error) {
  std::vector<FolderEntry> entries;
  WIN32_FIND_DATAW found{};
  const std::wstring name = system_path(pattern);
  const HANDLE search = FindFirstFileW(name.c_str(), &found);
  for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &found)) {
    // The placeholders of OneDrive are reparse points too.
    const bool is_link =
        (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(found.dwReserved0);
    entries.push_back({to_utf8(found.cFileName), (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0, is_link});
  }
  error = GetLastError();
  if (search != INVALID_HANDLE_VALUE) FindClose(search);
  return entries;
}

bool matches_wildcards(std::wstring_view pattern, std::wstring_view name) {
  std::optional<std::pair<std::wstring_view, std::wstring_view>> after_star;  // where to try again
  while (!name.empty()) {
    if (pattern.starts_with(L'*')) {
      pattern.remove_prefix(1);
      after_star.emplace(pattern, name);
    } else if (pattern.starts_with(L'?') || pattern.starts_with(name[0])) {
      pattern.remove_prefix(1);
      name.remove_prefix(1);
    } else if (after_star) {
      after_star->second.remove_prefix(1);
      pattern = after_star->first;
      name = after_star->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of(L'*') == std::wstring_view::npos;
}

}  // namespace

std::string read_file(const std::string& path) {
  if (path == standard_stream) return read_all(GetStdHandle(STD_INPUT_HANDLE), name_in_messages(path));
  const OpenFile file(path, GENERIC_READ);
  if (file.is_open()) return read_all(file.get(), path);
  if (is_folder(path)) throw LocatedError({.file = path, .message = "cannot read: it is a folder"});
  fail_to("read", path, file.error());
}

FileKind kind_of_file(const std::string& path) {
  const std::wstring name = system_path(path);
  if (name.starts_with(LR"(\\.\)")) return FileKind::Other;
  const DWORD attributes = GetFileAttributesW(name.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return FileKind::Missing;
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) && !look_at(path).is_open()) return FileKind::Missing;
  return attributes & FILE_ATTRIBUTE_DIRECTORY ? FileKind::Folder : FileKind::Regular;
}

std::optional<std::pair<uint64_t, uint64_t>> file_identity(const std::string& path) {
  if (kind_of_file(path) == FileKind::Other) return std::nullopt;  // to open a pipe would use it up
  const OpenFile file = look_at(path);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file.is_open() || !GetFileInformationByHandle(file.get(), &facts)) return std::nullopt;
  const uint64_t number = uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow;
  // Some network drives number no file.
  const bool is_numbered = number != 0 && number != UINT64_MAX;
  return std::pair<uint64_t, uint64_t>(
      facts.dwVolumeSerialNumber,
      is_numbered ? number : std::hash<std::string>()(comparable_path(resolved_path(path))));
}

std::vector<FolderEntry> list_folder(const std::string& folder, std::string& error) {
  DWORD code = 0;
  std::vector<FolderEntry> entries = entries_like(folder + (folder.ends_with('\\') ? "*" : "\\*"), code);
  if (code != ERROR_NO_MORE_FILES && code != ERROR_FILE_NOT_FOUND) error = describe_system_error(code);
  return entries;
}

std::string comparable_path(std::string_view path) {
  std::wstring text = to_utf16(with_forward_slashes(path));
  const int size = static_cast<int>(text.size());
  LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, text.data(), size, text.data(), size);
  return to_utf8(text);
}

void make_folder(const std::string& path) { CreateDirectoryW(system_path(path).c_str(), nullptr); }

void remove_regular_file(const std::string& path) {
  const std::wstring name = system_path(path);
  if (is_file(path) && !(GetFileAttributesW(name.c_str()) & FILE_ATTRIBUTE_REPARSE_POINT)) DeleteFileW(name.c_str());
}

std::string resolved_path(const std::string& path) {
  const std::string whole = plain_path(to_utf8(system_path(path)));
  if (names_device(whole)) return whole;
  if (const OpenFile file = look_at(whole); file.is_open()) {
    const std::wstring final =
        ask_for_text([&](wchar_t* room, DWORD most) { return GetFinalPathNameByHandleW(file.get(), room, most, 0); });
    return final.empty() ? whole : plain_path(to_utf8(final));
  }
  const std::string folder(folder_of(whole));
  return folder != whole && is_folder(folder) ? joined_path(resolved_path(folder), file_name_of(whole)) : whole;
}

std::vector<std::string> expand_pattern(const std::string& pattern) {
  const auto folded = [](std::string_view name) { return to_utf16(comparable_path(name)); };
  const std::wstring wanted = folded(file_name_of(pattern));
  std::vector<std::string> paths;
  DWORD ignored = 0;
  for (const FolderEntry& entry : entries_like(pattern, ignored)) {
    // The system matches short names too, so that *1.spv finds lighting_pass.spv as LIGHTI~1.SPV.
    if (entry.name.starts_with('.') || !matches_wildcards(wanted, folded(entry.name))) continue;
    paths.push_back(std::string(folder_of(pattern)) + entry.name);
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace sheen
