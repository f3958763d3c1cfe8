#pragma once

#include "models/domain/forward.h"
#include "models/rules/metrics/scalars.h"

#include <QPointer>

namespace gpuperch {

/// What one TensorBoard had at one time.
struct ScalarReading
{
    QList<ScalarKey> keys;
    QList<ScalarSeries> series; ///< One for each chosen key that has points.
    std::optional<Error> error; ///< Why the reading stopped short.

    bool operator==(const ScalarReading &) const = default;
};

/// Picks the keys whose points are wanted.
using ScalarChooser = std::function<QList<ScalarKey>(const QList<ScalarKey> &)>;

/// Asks one TensorBoard for its scalars, one request at a time. A ScalarPoller owns it, on the main thread. Destroying
/// it closes its forward.
class ScalarReader : public QObject
{
public:
    using Done = std::function<void(const ScalarReading &)>;

    /// Takes ownership of `forward`.
    ScalarReader(Forward *forward, ScalarChooser choose);

    /// `done` may destroy the reader.
    void read(Done done);
    void cancel();
    [[nodiscard]] bool isReading() const { return m_done != nullptr; }

private:
    void get(const QString &endpoint, const QString &query, void (ScalarReader::*take)(const QByteArray &));
    void takeKeys(const QByteArray &body);
    void takePoints(const QByteArray &body);
    void readNextSeries();
    void finish(const std::optional<Error> &error);
    [[nodiscard]] Error errorOf(const net::Response &response) const;

    Forward *m_forward;
    const ScalarChooser m_choose;
    Done m_done;
    std::unique_ptr<QObject> m_request;
    QList<ScalarKey> m_unread;
    ScalarReading m_reading;
    std::optional<Error> m_refusal;
};

} // namespace gpuperch
