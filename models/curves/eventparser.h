#pragma once

#include "models/rules/metrics/scalars.h"

#include <QHash>

#include <optional>

namespace gpuperch {

/// How far one event file has been read, and what of it matters beside its points.
struct EventFileState
{
    qint64 offset = 0;                 ///< The end of its last whole record.
    double startedAt = 0;              ///< The time of its first event.
    std::optional<qint64> restartStep; ///< Its writer has said that earlier files are void from this step on.

    bool operator==(const EventFileState &) const = default;
};

/// Reads the scalars out of a TensorBoard event file, which may be cut anywhere. It knows the plain values of PyTorch
/// and tensorboardX, and the tensors of TensorFlow 2. A record that is not whole is kept until the rest comes.
class EventParser
{
public:
    /// Goes on from `state`. Only a tag's first tensor need say that it is a scalar, so `scalarTags` are those seen so
    /// far.
    explicit EventParser(const EventFileState &state = {}, const QStringList &scalarTags = {});

    void feed(QByteArrayView bytes);
    /// Returns the points that have been read since the last call, by tag.
    [[nodiscard]] QHash<QString, ScalarPoints> takePoints();
    [[nodiscard]] qsizetype pointCount() const { return m_pointCount; }
    [[nodiscard]] const EventFileState &state() const { return m_state; }
    /// Returns whether a checksum is wrong at state().offset. As in TensorBoard, nothing after that is read.
    [[nodiscard]] bool isDamaged() const { return m_isDamaged; }

private:
    /// Returns how many of `bytes` are used up.
    [[nodiscard]] qsizetype takeRecords(QByteArrayView bytes);
    void takeEvent(QByteArrayView event);
    void takeValue(QByteArrayView message, ScalarPoint point);

    EventFileState m_state;
    QByteArray m_partial;
    quint64 m_skippedSize = 0; ///< That of a record which is too large to hold scalars, with its framing.
    quint64 m_leftToSkip = 0;
    QHash<QByteArray, ScalarPoints> m_points; ///< It has every tag that is known to be a scalar's.
    qsizetype m_pointCount = 0;
    bool m_isDamaged = false;
};

} // namespace gpuperch
