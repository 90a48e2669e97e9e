#pragma once

#include "model/evidence/evidence.hpp"

namespace looknext {

/// The evidence of the 2010 model (thesis Sec. 3.4 and Eq. 8.1), scaled to at most 1:
/// eta = sum_f pi_f exp(-(o_f - mean_f)^2 / (2 variance_f)) / sum_f pi_f.
/// Means that are set by hand describe the target, also when the task shows none.
std::unique_ptr<const Evidence> gaussian_evidence(const Task& task, const Segmenter& segment,
                                                  const GaussianOptions& options);

}  // namespace looknext
