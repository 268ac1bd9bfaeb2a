/* Prepares a shader once, specialises it twice, and prints each variant as assembly. */
#include <sheen/sheen.h>
#include <stdio.h>
#include <string.h>

static const char source[] =
    "#version 450\n"
    "layout(constant_id = 7) const int SCALE = 1;\n"
    "layout(location = 0) out int value;\n"
    "void main() { value = SCALE * 100 + OFFSET; }\n";

/* Prints a result and frees it. */
static int show(SheenResult* result) {
  const int ok = sheen_result_ok(result);
  const SheenMessage* message;
  for (size_t index = 0; (message = sheen_result_message(result, index)); ++index) fputs(message->text, stderr);
  if (ok) fputs(sheen_result_data(result), stdout);
  sheen_result_free(result);
  return ok;
}

int main(void) {
  const char* const flags[] = {"-DOFFSET=5", "--emit=spvasm"};
  SheenPrepared* prepared;
  int ok = show(sheen_prepare("scale.frag", source, strlen(source), flags, 2, &prepared));
  for (uint64_t scale = 2; ok && scale <= 3; ++scale) {
    const SheenSpecBits value = {7, scale};
    ok = show(sheen_specialize_bits(prepared, &value, 1, SHEEN_STAY_SYMBOLIC));
  }
  sheen_prepared_free(prepared);
  return !ok;
}
