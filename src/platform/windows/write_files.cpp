// Writes each file beside its place, and then renames it.

#include <algorithm>
#include <list>
#include <optional>
#include <set>

#include "platform/files.h"
#include "platform/windows/system.h"
#include "support/located_error.h"

namespace sheen {
namespace {

bool write_all(HANDLE file, std::string_view bytes) {
  constexpr size_t most_at_once = size_t{1} << 24;
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (!WriteFile(file, bytes.data(), static_cast<DWORD>(std::min(bytes.size(), most_at_once)), &count, nullptr))
      return false;
  }
  return true;
}

// The system would write to a file of another name, which may be one that the caller has taken care to avoid.
void refuse_misread_name(const std::string& path) {
  const auto refuse = [&](const char* why) { throw LocatedError({.file = path, .message = why}); };
  if (to_utf8(to_utf16(path)) != path)
    refuse("cannot write: its name is not UTF-8; is a response file in a code page?");
  if (path.ends_with('.') || path.ends_with(' ') || file_name_of(path).find(':') != std::string_view::npos)
    refuse("cannot write: on Windows a name cannot hold a colon, or end with a dot or a space");
}

// Virus scanners and indexers hold a new file open for a moment. `attempt` returns its error, or 0.
template <class Attempt>
DWORD with_patience(Attempt attempt) {
  constexpr DWORD longest_pause_ms = 256;
  for (DWORD pause = 1;; pause *= 2) {
    const DWORD error = attempt();
    if ((error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED) || pause > longest_pause_ms) return error;
    Sleep(pause);
  }
}

// Puts off Ctrl-C while there are drafts, or a file is half written.
class HeldInterrupt {
 public:
  HeldInterrupt() { AcquireSRWLockShared(&drafts_lock); }
  HeldInterrupt(const HeldInterrupt&) = delete;
  HeldInterrupt& operator=(const HeldInterrupt&) = delete;
  ~HeldInterrupt() { ReleaseSRWLockShared(&drafts_lock); }
};

// The next contents of a regular file. They go into the old file only if a new one could not stand in for it.
class Draft {
 public:
  Draft(std::string path, std::string destination, std::string_view bytes)
      : path_(std::move(path)), destination_(std::move(destination)), bytes_(bytes), exists_(is_file(destination_)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!own_path_.empty()) DeleteFileW(own_path_.c_str());
  }

  // Does all that can fail for want of room or rights.
  void prepare(size_t& names_tried) {
    if (exists_ && has_other_names()) return;
    for (;;) {
      const std::string name =
          formatted("{}.sheen-{}-{}.tmp", folder_of(destination_), GetCurrentThreadId(), names_tried++);
      OpenFile file(name, GENERIC_WRITE, CREATE_NEW);
      if (file.is_open()) {
        own_path_ = system_path(name);
        if (!write_all(file.get(), bytes_) || !file.close()) fail_to("write", path_);
        return;
      }
      if (exists_ && file.error() == ERROR_ACCESS_DENIED) return;  // the folder is read-only
      if (file.error() != ERROR_FILE_EXISTS) fail_to("write", path_, file.error());
    }
  }

  void commit() {
    if (!own_path_.empty()) {
      const std::wstring destination = system_path(destination_);
      const DWORD error = with_patience([&] {
        return MoveFileExW(own_path_.c_str(), destination.c_str(), MOVEFILE_REPLACE_EXISTING) ? 0 : GetLastError();
      });
      if (error == 0) return own_path_.clear();
      if (!exists_) fail_to("write", path_, error);
    }
    // A file that another program has open cannot be replaced, but most allow it to be written.
    OpenFile file(destination_, GENERIC_WRITE);
    if (!file.is_open()) fail_to("write", path_, file.error());
    if (!write_all(file.get(), bytes_) || !SetEndOfFile(file.get()) || !file.close()) fail_to("write", path_);
  }

 private:
  // Fails if the file may not be written.
  bool has_other_names() const {
    BY_HANDLE_FILE_INFORMATION facts{};
    const DWORD error = with_patience([&]() -> DWORD {
      const OpenFile file(destination_, GENERIC_WRITE);
      if (!file.is_open()) return file.error();
      return GetFileInformationByHandle(file.get(), &facts) ? 0 : GetLastError();
    });
    if (error != 0) fail_to("write", path_, error);
    return facts.nNumberOfLinks > 1;
  }

  std::string path_;
  std::string destination_;  // after links
  std::string_view bytes_;
  bool exists_;
  std::wstring own_path_;
};

}  // namespace

void write_files(const std::vector<FileContents>& files) {
  std::optional<HeldInterrupt> held;  // it has to outlive the drafts
  std::list<Draft> drafts;
  std::set<std::string> taken;
  for (const auto& [path, bytes] : files) {
    if (path == standard_stream) {
      if (!write_all(GetStdHandle(STD_OUTPUT_HANDLE), bytes)) fail_to("write", "<stdout>");
    } else if (const FileKind kind = kind_of_file(path); kind == FileKind::Folder) {
      throw LocatedError({.file = path, .message = "cannot write: it is a folder"});
    } else if (kind == FileKind::Other) {
      const OpenFile device(path, GENERIC_WRITE);
      if (!device.is_open()) fail_to("write", path, device.error());
      if (!write_all(device.get(), bytes)) fail_to("write", path);
    } else {
      refuse_misread_name(path);
      std::string destination = resolved_path(path);
      if (!taken.insert(comparable_path(destination)).second)
        throw LocatedError({.file = path, .message = "two outputs would be written to this file"});
      drafts.emplace_back(path, std::move(destination), bytes);
    }
  }
  held.emplace();
  for (size_t names_tried = 0; Draft& draft : drafts) draft.prepare(names_tried);
  for (Draft& draft : drafts) draft.commit();
}

}  // namespace sheen
