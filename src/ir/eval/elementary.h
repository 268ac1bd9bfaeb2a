// The elementary functions, with the same bits on every platform. Special values are as in C.
//
// `width` is that of the float to which the caller rounds the result. At 64 the work is done in Wide numbers, so the
// result is the nearest double in all but the rarest cases. For narrower floats, plain doubles do as well.
#pragma once

#include <cstdint>

namespace sheen::elementary {

double exp(double x, uint32_t width);
double exp2(double x, uint32_t width);
double log(double x, uint32_t width);
double log2(double x, uint32_t width);
double pow(double x, double y, uint32_t width);
double sinh(double x, uint32_t width);
double cosh(double x, uint32_t width);
double tanh(double x, uint32_t width);
double asinh(double x);
double acosh(double x);
double atanh(double x);

double sin(double x, uint32_t width);
double cos(double x, uint32_t width);
double tan(double x, uint32_t width);
double asin(double x, uint32_t width);
double acos(double x, uint32_t width);
double atan2(double y, double x, uint32_t width);

}  // namespace sheen::elementary
