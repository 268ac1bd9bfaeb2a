#pragma once

#include "reports/explain/history.h"

namespace sheen {

// The whole report: page.html with its style, its script and the history as JSON.
std::string write_page(std::string_view title, const History& history);

}  // namespace sheen
