#include "sheen/glslang/version.h"
