#pragma once

#include "tests/support/testcluster.h"

namespace gpuperch::test {

/// Returns a row as "KIND STATE REASON GPUS", with "-" for no reason.
[[nodiscard]] QString summaryOf(const Json &row);
/// Waits until the job's row has this summary, and returns the one that it had last, with its message if that differs.
[[nodiscard]] QString summaryWhen(const QString &job, const QString &expected);

/// Under `tests/controllers/run record`, saves the namespace's objects and its rows as the sample `name`.
void recordStage(const TestNamespace &space, const QString &name);

/// Returns how many GPUs the GPU page counts as used.
[[nodiscard]] int usedGpus();

} // namespace gpuperch::test

#define VERIFY_ROW(job, expected) QCOMPARE(gpuperch::test::summaryWhen(job, expected), expected)
