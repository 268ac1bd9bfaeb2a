// The listing of a shader as passes change it, kept as differences.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "ir/text/line_printer.h"
#include "passes/manager/pipeline.h"
#include "reports/explain/sources.h"

namespace sheen {

class History {
 public:
  // An index into texts(), the indentation, an index into sources() plus one (or 0), and the line there.
  using Line = std::array<uint32_t, 4>;

  // Replaces a run of the previous listing's lines.
  struct Edit {
    uint32_t start;
    uint32_t removed;
    bool is_quiet;                // the same texts, indented or located differently
    std::vector<uint32_t> added;  // indices into lines()
  };
  // A run of a pass that changed the shader. The first step is the input, as an edit of nothing.
  struct Step {
    std::string pass;
    std::string function;  // if only one changed
    double seconds;
    size_t size;  // the instructions in functions afterwards
    std::vector<Edit> edits;
  };
  struct Total {
    std::string pass;
    uint32_t runs = 0;
    uint32_t changes = 0;
    double seconds = 0;
    int64_t growth = 0;
  };

  // Takes the debug information out of the shader. Without source text, the first listing stands in for it.
  explicit History(Shader& shader);
  void before_pass(const Shader& shader, std::string_view pass);
  void after_pass(const Shader& shader, const PassReport& report);

  const std::vector<SourceText>& sources() const { return sources_; }
  const auto& texts() const { return texts_.values(); }
  const auto& lines() const { return lines_.values(); }
  const std::vector<Step>& steps() const { return steps_; }
  const std::vector<Total>& totals() const { return totals_; }

 private:
  struct LineHash {
    uint64_t operator()(const Line& line) const;
  };
  // What a function looked like when it was last printed.
  struct Printed {
    uint64_t fingerprint = 0;
    size_t size = 0;
    std::vector<uint32_t> lines;
  };

  void use_listing_as_source(Shader& shader);
  std::vector<uint32_t> take_lines(text::LinePrinter& out, size_t& marked);
  // Returns the instructions gained.
  int64_t add_step(const Shader& shader, std::string_view pass, double seconds, bool reprints_all);
  std::vector<Edit> edits_to(const std::vector<uint32_t>& listing) const;
  Total& total_of(std::string_view pass);

  std::vector<SourceText> sources_;
  SideTable<uint32_t> source_numbers_;  // by file
  ankerl::unordered_dense::set<std::string> texts_;
  ankerl::unordered_dense::set<Line, LineHash> lines_;
  std::vector<Step> steps_;
  std::vector<Total> totals_;  // in the order of their first runs

  text::LastingNames names_;
  SideTable<Printed> printed_;
  std::vector<uint32_t> listing_;
  size_t calls_ = 0;
  std::vector<std::string_view> running_;  // passes, outermost first
};

// The whole report: page.html with its style, its scripts and the history as JSON.
std::string write_page(std::string_view title, const History& history);

}  // namespace sheen
