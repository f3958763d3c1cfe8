#pragma once

#include "models/domain/utilisation.h"

// These functions format a GpuReading. The text of a missing figure is empty.

namespace gpuperch {

/// Returns a text such as "3", or "3/7" for a MIG instance.
[[nodiscard]] QString deviceText(const GpuReading &gpu);
[[nodiscard]] QString useText(const GpuReading &gpu);
[[nodiscard]] QString gpuMemoryText(const GpuReading &gpu);
[[nodiscard]] QString temperatureText(const GpuReading &gpu);
[[nodiscard]] QString gpuErrorsText(const GpuReading &gpu);
/// Returns the whole reading on one line.
[[nodiscard]] QString readingText(const GpuReading &gpu);

} // namespace gpuperch
