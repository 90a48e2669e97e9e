#pragma once

#include <string>

namespace looknext {

/// A fingerprint of how this process rounds exp, log, sin and their kin. The C library picks their
/// code by the processor, with or without fused multiply-add, and the last bits differ. Processes
/// with one fingerprint simulate the same trials.
std::string arithmetic_fingerprint();

/// The value of GLIBC_TUNABLES that makes a newer processor compute as this process does.
std::string arithmetic_tunables();

}  // namespace looknext
