#pragma once

#include "base/result.h"
#include "base/steps.h"
#include "models/domain/job.h"
#include "models/rules/metrics/scalars.h"

#include <QObject>

namespace gpuperch {

/// What one job's curves were at one time.
struct ScalarReading
{
    QList<ScalarKey> keys;
    QList<ScalarSeries> series;      ///< One for each chosen key that has points, downsampled to `maxScalarPoints`.
    std::optional<Error> error;      ///< Why the reading stopped short.
    QString damage;                  ///< Why some points are missing for good.
    std::optional<StepProgress> bar; ///< The progress bar in a run's output.
    bool isStale = false;            ///< It is what was last read while the job ran, and the files may have more.
    bool isSettled = false;          ///< It cannot change until the job's state does.

    bool operator==(const ScalarReading &) const = default;
};

/// Picks the keys whose points are wanted.
using ScalarChooser = std::function<QList<ScalarKey>(const QList<ScalarKey> &)>;

/// Reads one job's scalars, as often as it is asked to. It lives on the main thread, and destroying it closes its
/// connection.
class ScalarReader : public QObject
{
public:
    using Done = std::function<void(const ScalarReading &)>;

    /// `done` may destroy the reader.
    void read(Done done);
    void cancel();
    [[nodiscard]] bool isReading() const { return m_steps != nullptr; }

protected:
    /// Adds the steps that fill in `reading`. `steps` also owns their calls.
    virtual void plan(Steps &steps, ScalarReading &reading) = 0;

private:
    std::unique_ptr<Steps> m_steps;
    ScalarReading m_reading;
};

} // namespace gpuperch
