// The npm package has no interpreter.
#include "api/session/verification.h"
#include "support/error.h"

namespace sheen {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the header decides
void verify_output(const Verification& /*verification*/, Shader /*output*/, Result& /*result*/) {
  fail("--verify needs the interpreter, which only the native program has");
}

}  // namespace sheen
