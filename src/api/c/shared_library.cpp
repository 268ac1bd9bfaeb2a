// libsheen.so is made from the objects of the programs. Code for an executable expects the C library's data to be
// copied into it, which a shared library cannot do. This flag is all that it reads, and "not known" is always right.

extern "C" {
[[gnu::visibility("hidden")]] char __libc_single_threaded = 0;  // NOLINT(readability-identifier-naming)
}
