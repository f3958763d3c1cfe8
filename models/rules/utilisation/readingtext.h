#pragma once

#include "models/domain/utilisation.h"

// A reading in words. Each is empty where there is no figure.

namespace gpuperch {

/// "3", or "3/7" for a MIG instance.
[[nodiscard]] QString deviceText(const GpuReading &gpu);
[[nodiscard]] QString useText(const GpuReading &gpu);
[[nodiscard]] QString gpuMemoryText(const GpuReading &gpu);
[[nodiscard]] QString temperatureText(const GpuReading &gpu);
[[nodiscard]] QString gpuErrorsText(const GpuReading &gpu);
/// All of the above on one line.
[[nodiscard]] QString readingText(const GpuReading &gpu);

} // namespace gpuperch
