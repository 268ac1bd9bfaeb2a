#ifndef SHADERC_VISIBILITY_H_
#define SHADERC_VISIBILITY_H_

/* For programs that name it. The library exports its functions by a list. */
#define SHADERC_EXPORT

#endif
