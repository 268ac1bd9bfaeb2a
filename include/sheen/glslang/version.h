/* The release of glslang whose API Sheen follows. */
#ifndef SHEEN_GLSLANG_VERSION_H
#define SHEEN_GLSLANG_VERSION_H

#define GLSLANG_VERSION_MAJOR 16
#define GLSLANG_VERSION_MINOR 6
#define GLSLANG_VERSION_PATCH 0
#define GLSLANG_VERSION_FLAVOR "sheen"

/* Positive if that release is newer than the given one. */
#define SHEEN_GLSLANG_AGAINST(major, minor, patch)                      \
  (GLSLANG_VERSION_MAJOR != (major)   ? GLSLANG_VERSION_MAJOR - (major) \
   : GLSLANG_VERSION_MINOR != (minor) ? GLSLANG_VERSION_MINOR - (minor) \
                                      : GLSLANG_VERSION_PATCH - (patch))
#define GLSLANG_VERSION_GREATER_THAN(major, minor, patch) (SHEEN_GLSLANG_AGAINST(major, minor, patch) > 0)
#define GLSLANG_VERSION_GREATER_OR_EQUAL_TO(major, minor, patch) (SHEEN_GLSLANG_AGAINST(major, minor, patch) >= 0)
#define GLSLANG_VERSION_LESS_THAN(major, minor, patch) (SHEEN_GLSLANG_AGAINST(major, minor, patch) < 0)
#define GLSLANG_VERSION_LESS_OR_EQUAL_TO(major, minor, patch) (SHEEN_GLSLANG_AGAINST(major, minor, patch) <= 0)

#endif
