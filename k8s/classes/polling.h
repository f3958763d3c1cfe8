#pragma once

#include "base/result.h"

#include <chrono>

class QObject;

namespace gpuperch::k8s {

/// Reports a sentence about what is still awaited, or an empty string once nothing is.
using PollRound = std::function<void(const Callback<QString> &report)>;

/// Repeats `round` with growing pauses until nothing is awaited. After `patience`, it fails with the last sentence.
void pollUntilSettled(const PollRound &round, std::chrono::seconds patience, QObject *owner,
                      const Callback<void> &done);

} // namespace gpuperch::k8s
