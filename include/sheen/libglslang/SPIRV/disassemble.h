#include "sheen/glslang.hpp"
