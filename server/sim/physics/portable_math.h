#pragma once

namespace rubble {

/// Does nothing, but calling it makes the linker take portable_math.cpp, whose sinf, cosf and sincosf then
/// replace the C library's for the whole process, the shared Box2D included. glibc's give other bits on CPUs
/// with and without FMA.
void link_portable_math();

}  // namespace rubble
