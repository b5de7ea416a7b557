#pragma once

// The C library's functions of these names, with the same bits on every CPU. Angles are in radians.
namespace rubble::portable {

double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan2(double y, double x);

double exp(double x);
double log(double x);
/// Both are exact at the powers of their base.
double log2(double x);
double log10(double x);
/// Exact for a whole exponent if the result can be held.
double pow(double x, double y);

}  // namespace rubble::portable
