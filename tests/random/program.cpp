#include "random/program.h"

#include <utility>

namespace sheen::test {
namespace {

void append(const Node& node, std::string& out) {
  for (size_t at = 0; at < node.text.size(); ++at) {
    if (node.text[at] != '$') {
      out += node.text[at];
      continue;
    }
    const char hole = node.text[++at];
    for (const Node& child : node.children) {
      if (child.hole == hole) append(child, out);
    }
  }
}

void find_nearest(const Node& node, const std::string& sort, std::vector<Node>& found) {
  for (const Node& child : node.children) {
    if (child.sort == sort)
      found.push_back(child);
    else
      find_nearest(child, sort, found);
  }
}

// Replaces the node with the first smaller one that keeps the failure.
bool replace(Node& node, const std::function<bool()>& still_fails) {
  if (node.sort.empty() || render(node).size() <= node.simplest.size()) return false;
  std::vector<Node> candidates = {{.text = node.simplest}};
  if (node.text != "$*") find_nearest(node, node.sort, candidates);
  for (Node& candidate : candidates) {
    candidate.hole = node.hole;
    std::swap(node, candidate);
    if (still_fails()) return true;
    std::swap(node, candidate);
  }
  return false;
}

// From the last child to the first, so that uses go before what they use.
bool shrink_once(Node& node, const std::function<bool()>& still_fails) {
  bool progress = false;
  while (replace(node, still_fails)) progress = true;
  for (size_t index = node.children.size(); index-- > 0;) progress |= shrink_once(node.children[index], still_fails);
  return progress;
}

}  // namespace

std::string render(const Node& node) {
  std::string text;
  append(node, text);
  return text;
}

void shrink(Node& program, const std::function<bool()>& still_fails) {
  while (shrink_once(program, still_fails)) {
  }
}

}  // namespace sheen::test
