// The results of tests, for people and for JUnit's readers.

#include <algorithm>
#include <bit>

#include "api/session/language.h"
#include "execute/scripts/run_script.h"
#include "platform/files.h"
#include "sheen/execute.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/source_text.h"

namespace sheen {
namespace {

// The bytes of the character that starts `text`, or 0 if it is not UTF-8 or is one that XML forbids.
size_t xml_character_size(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= ' ' || lead == '\n' || lead == '\t' ? 1 : 0;
  const size_t size = std::countl_one(lead);
  if (size < 2 || size > 4 || size > text.size()) return 0;
  uint32_t code = lead & 0x7FU >> size;
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= least[size] && code <= 0x10FFFF && !is_surrogate && code != 0xFFFE && code != 0xFFFF ? size : 0;
}

std::string escape_xml(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t size = xml_character_size(text);
    switch (text[0]) {
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '&': result += "&amp;"; break;
      case '"': result += "&quot;"; break;
      default: result += size > 0 ? text.substr(0, size) : "?";
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return result;
}

std::string diagnostics_text(const TestResult& result) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) text += to_string(diagnostic);
  return text;
}

std::string junit_case(const TestResult& result) {
  std::string body;
  std::string output = result.log;
  const auto error = std::ranges::find(result.diagnostics, Severity::Error, &Diagnostic::severity);
  if (result.verdict == Verdict::Failed) {
    body = formatted("      <failure message=\"{}\">{}</failure>\n",
                     error == result.diagnostics.end() ? "" : escape_xml(error->message),
                     escape_xml(diagnostics_text(result)));
  } else {
    output += diagnostics_text(result);
  }
  if (result.verdict == Verdict::Skipped)
    body = formatted("      <skipped message=\"{}\"/>\n", escape_xml(result.skip_reason));
  if (!output.empty()) body += formatted("      <system-out>{}</system-out>\n", escape_xml(output));
  const std::string head = formatted(R"(    <testcase classname="sheen" name="{0}" file="{0}" time="{1:.3f}")",
                                     escape_xml(result.path), result.seconds);
  return body.empty() ? head + "/>\n" : formatted("{}>\n{}    </testcase>\n", head, body);
}

}  // namespace

std::string to_string(const TestResult& result) {
  const std::string path = printable(result.path);
  const std::string details = printable_lines(result.log) + diagnostics_text(result);
  switch (result.verdict) {
    case Verdict::Passed: return details.empty() ? "" : formatted("PASS {}\n{}", path, details);
    case Verdict::Skipped: return formatted("SKIP {}: {}\n{}", path, printable(result.skip_reason), details);
    default: return formatted("FAIL {}\n{}", path, details);
  }
}

std::optional<Diagnostic> write_junit(const std::string& path, std::span<const TestResult> results) {
  try {
    // `--junit *.amber` makes the first script the report.
    const auto is_replaced = [&](const TestResult& result) { return is_same_regular_file(path, result.path); };
    if (script::is_named_like_script(path) || language_from_path(path) || std::ranges::any_of(results, is_replaced))
      fail("will not write a report over a script or a shader, or to a file named like one");
    std::string cases;
    double seconds = 0;
    for (const TestResult& result : results) {
      cases += junit_case(result);
      seconds += result.seconds;
    }
    const std::string totals =
        formatted(R"(tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}")", results.size(),
                  std::ranges::count(results, Verdict::Failed, &TestResult::verdict),
                  std::ranges::count(results, Verdict::Skipped, &TestResult::verdict), seconds);
    write_file(path, formatted("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
                               "  <testsuite name=\"sheen\" {0}>\n{1}  </testsuite>\n</testsuites>\n",
                               totals, cases));
  } catch (...) {
    return describe_current_exception(path);
  }
  return std::nullopt;
}

}  // namespace sheen
