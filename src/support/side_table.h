#pragma once

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "support/arena.h"
#include "support/id.h"

namespace sheen {

// A value for every Id, T{} until it is written. Pages appear on first write, so a table costs as much as the function
// that it describes and not as the whole shader. References stay valid as it grows.
template <class T>
class SideTable {
 public:
  SideTable() = default;
  SideTable(SideTable&& other) noexcept { *this = std::move(other); }
  SideTable& operator=(SideTable&& other) noexcept {
    std::swap(arena_, other.arena_);
    pages_.swap(other.pages_);
    std::swap(page_count_, other.page_count_);
    return *this;
  }
  ~SideTable() {
    for (Page* page : pages_) {
      if (page != blank_page()) std::destroy_at(page);
    }
  }

  T& operator[](Id id) {
    const size_t page = id.index / page_size;
    if (page >= page_count_ || pages_[page] == blank_page()) [[unlikely]] {
      add_page(page);
    }
    return (*pages_[page])[id.index % page_size];
  }

  const T& get(Id id) const {
    const size_t page = id.index / page_size;
    return (page < page_count_ ? *pages_[page] : *blank_page())[id.index % page_size];
  }

 private:
  static constexpr size_t page_size = 256;
  using Page = std::array<T, page_size>;

  // It stands for every page that has not been written, so that reading need not ask. Nothing writes to it.
  static Page* blank_page() {
    static const Page blank{};
    return const_cast<Page*>(&blank);
  }

  [[gnu::noinline]] void add_page(size_t page) {
    if (page >= pages_.size()) pages_.resize(page + 32, blank_page());
    page_count_ = pages_.size();
    pages_[page] = std::construct_at(arena_.allocate<Page>(1));
  }

  Arena arena_;
  std::vector<Page*> pages_;
  size_t page_count_ = 0;  // pages_.size(), which every access would otherwise have to work out
};

}  // namespace sheen
