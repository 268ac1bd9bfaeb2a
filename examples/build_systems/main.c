/* Writes the embedded module to standard output, where a game would give it to vkCreateShaderModule. */
#include <stdio.h>

#include "sky.frag.h"

int main(void) { return fwrite(sky_frag_spv, sizeof sky_frag_spv, 1, stdout) != 1; }
